#include "score/xml.h"

#include "base/text.h"

#include <expat.h>
#include <string.h>

/* A real score has an element for each 35 bytes or more. */
constexpr int MAX_ELEMENTS = 2000000;

typedef struct {
    XML_Parser parser;
    ws_xml *root;
    ws_xml *open;
    ws_xml *closed; /* the last child of `open` so far */
    size_t count;
    bool has_stopped;
} builder;

static void stop(builder *b) {
    b->has_stopped = true;
    XML_StopParser(b->parser, false);
}

static bool is_space(char c) {
    return (unsigned char)c <= ' ';
}

static void open_element(void *context, const char *name, const char **attributes) {
    builder *b = context;
    size_t size = strlen(name) + 2;
    for (const char **text = attributes; *text; text++) {
        size += strlen(*text) + 1;
    }
    ws_xml *element =
        b->has_stopped || ++b->count > MAX_ELEMENTS ? nullptr : calloc(1, sizeof *element + size);
    if (!element) {
        stop(b);
        return;
    }
    char *end = stpcpy(element->name, name);
    for (const char **text = attributes; *text; text++) {
        end = stpcpy(end + 1, *text);
    }
    element->parent = b->open;
    *(b->closed ? &b->closed->next : b->open ? &b->open->child : &b->root) = element;
    b->open = element;
    b->closed = nullptr;
}

static void close_element(void *context, const char *) {
    builder *b = context;
    if (b->has_stopped) {
        return;
    }
    ws_xml *element = b->closed = b->open;
    b->open = element->parent;
    while (element->text.count && is_space(element->text.items[element->text.count - 1])) {
        element->text.count--;
    }
    if (element->text.items && ws_array_push(&element->text, '\0', nullptr)) {
        stop(b);
    }
}

static void add_text(void *context, const char *text, int size) {
    builder *b = context;
    for (; size && !b->has_stopped && !b->open->text.count && is_space(*text); size--) {
        text++;
    }
    if (size && !b->has_stopped && ws_array_append(&b->open->text, text, (size_t)size, nullptr)) {
        stop(b);
    }
}

int ws_xml_parse(const void *bytes, size_t size, const char *name, ws_xml **root, ws_error *error) {
    builder b = {.parser = XML_ParserCreate(nullptr)};
    *root = nullptr;
    if (!b.parser) {
        return ws_fail_memory(error);
    }
    XML_SetUserData(b.parser, &b);
    XML_SetElementHandler(b.parser, open_element, close_element);
    XML_SetCharacterDataHandler(b.parser, add_text);
    XML_Parse(b.parser, bytes, (int)size, true);
    const enum XML_Error cause = XML_GetErrorCode(b.parser);
    int status = 0;
    if (b.count > MAX_ELEMENTS) {
        status = ws_fail(error, WHOSINGS_ERROR_INPUT, "%s is over the limit of %d XML elements",
                         name, MAX_ELEMENTS);
    } else if (b.has_stopped || cause == XML_ERROR_NO_MEMORY) {
        status = ws_fail_memory(error);
    } else if (cause) {
        status = ws_fail(error, WHOSINGS_ERROR_INPUT, "%s, line %lu: the XML cannot be read: %s",
                         name, XML_GetCurrentLineNumber(b.parser), XML_ErrorString(cause));
    }
    XML_ParserFree(b.parser);
    *root = b.root;
    return status;
}

void ws_xml_free(ws_xml *root) {
    for (ws_xml *element = root; element;) {
        ws_xml *following = element->child;
        element->child = nullptr;
        if (!following) {
            following = element->next ? element->next : element->parent;
            free(element->text.items);
            free(element);
        }
        element = following;
    }
}

bool ws_xml_is(const ws_xml *element, const char *name) {
    return element && strcmp(element->name, name) == 0;
}

static const ws_xml *first_named(const ws_xml *element, const char *name) {
    while (element && !ws_xml_is(element, name)) {
        element = element->next;
    }
    return element;
}

const ws_xml *ws_xml_child(const ws_xml *element, const char *name) {
    return element ? first_named(element->child, name) : nullptr;
}

const ws_xml *ws_xml_next(const ws_xml *element, const char *name) {
    return element ? first_named(element->next, name) : nullptr;
}

static const char *after(const char *text) {
    return text + strlen(text) + 1;
}

const char *ws_xml_attribute(const ws_xml *element, const char *name) {
    for (const char *key = element ? after(element->name) : ""; *key; key = after(after(key))) {
        if (strcmp(key, name) == 0) {
            return after(key);
        }
    }
    return "";
}

const char *ws_xml_text(const ws_xml *element) {
    return element && element->text.items ? element->text.items : "";
}

double ws_xml_number(const ws_xml *element, const char *child, double fallback) {
    double number;
    return ws_parse_number(ws_xml_text(ws_xml_child(element, child)), &number) ? number : fallback;
}
