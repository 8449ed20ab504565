#include "jobs/registry.h"

#include <stdcountof.h>
#include <string.h>

#define WS_ENTRY(name) extern const ws_command ws_command_##name;
#include "command_list.h"
#undef WS_ENTRY

static const ws_command *const COMMANDS[] = {
#define WS_ENTRY(name) &ws_command_##name,
#include "command_list.h"
#undef WS_ENTRY
};

const whosings_command *whosings_command_at(size_t index) {
    for (size_t i = 0; i < countof(COMMANDS); i++) {
        size_t earlier_count = 0;
        for (size_t j = 0; j < countof(COMMANDS); j++) {
            const int gap = COMMANDS[j]->order - COMMANDS[i]->order;
            earlier_count += gap < 0 || (gap == 0 && j < i);
        }
        if (earlier_count == index) {
            return &COMMANDS[i]->info;
        }
    }
    return nullptr;
}

const whosings_command *whosings_command_named(const char *name) {
    for (size_t i = 0; i < countof(COMMANDS); i++) {
        if (strcmp(COMMANDS[i]->info.name, name) == 0) {
            return &COMMANDS[i]->info;
        }
    }
    return nullptr;
}

ws_option_set ws_command_options(const ws_command *command) {
    const ws_option_set common = WS_WITH(DB) | WS_WITH(MODELS) | WS_WITH(JSON) | WS_WITH(CSV) |
                                 WS_WITH(JOBS) | WS_WITH(QUIET) | WS_WITH(FORCE);
    const ws_option_set part = WS_WITH(START) | WS_WITH(END) | WS_WITH(CHANNEL);
    const whosings_arguments kind = command->info.arguments;
    return command->options | command->required_options | common |
           (kind == WHOSINGS_TAKES_AUDIO ? part | WS_WITH(MANIFEST) : 0) |
           (kind == WHOSINGS_TAKES_MANIFEST ? part : 0);
}

const whosings_option *whosings_option_at(const whosings_command *command, size_t index) {
    const ws_option_set taken =
        command ? ws_command_options((const ws_command *)command) : ~(ws_option_set)0;
    for (ws_option_id id = 0; id < WS_OPTION_COUNT; id++) {
        if ((taken >> id & 1) && index-- == 0) {
            return ws_option_info(id);
        }
    }
    return nullptr;
}
