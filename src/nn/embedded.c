#include "nn/embedded.h"

static const unsigned char EMBEDDING[] = {
#embed "../../models/embedding.weights"
};

static const unsigned char NOTES[] = {
#embed "../../models/notes.weights"
};

static const unsigned char VOICE[] = {
#embed "../../models/voice.weights"
};

const ws_weight_file ws_built_in_weights[] = {
    {"embedding", EMBEDDING, sizeof EMBEDDING},
    {"notes", NOTES, sizeof NOTES},
    {"voice", VOICE, sizeof VOICE},
    {},
};
