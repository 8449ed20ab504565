/* An XML document as a tree, by Expat, which opens nothing: no DTD, and no outside entity. */
#ifndef WS_SCORE_XML_H
#define WS_SCORE_XML_H

#include "base/array.h"

constexpr int WS_MAX_XML_MIB = 32;

typedef struct ws_xml ws_xml;
struct ws_xml {
    ws_xml *parent;
    ws_xml *child;
    ws_xml *next;
    WS_ARRAY(char) text;
    char name[]; /* and then each attribute's name and value, until an empty name */
};

/* `name` is for messages. Free the root also after a failure. */
[[nodiscard]] int ws_xml_parse(const void *bytes, size_t size, const char *name, ws_xml **root,
                               ws_error *error);
void ws_xml_free(ws_xml *root);

/* These take null for a missing element. */
bool ws_xml_is(const ws_xml *element, const char *name);
/* The first child, or the next sibling, with this name; or null. */
const ws_xml *ws_xml_child(const ws_xml *element, const char *name);
const ws_xml *ws_xml_next(const ws_xml *element, const char *name);
/* "" if there is none. An element's text has no white space at its ends. */
const char *ws_xml_attribute(const ws_xml *element, const char *name);
const char *ws_xml_text(const ws_xml *element);
/* The number that a child holds, or else `fallback`. */
double ws_xml_number(const ws_xml *element, const char *child, double fallback);

// NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared
#define WS_XML_EACH(item, element, name)                                                           \
    for (const ws_xml *item = ws_xml_child((element), (name)); (item);                             \
         (item) = ws_xml_next((item), (name)))
// NOLINTEND(bugprone-macro-parentheses)

#endif
