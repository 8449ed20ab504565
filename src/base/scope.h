/* Variables that are released when they leave their scope, so that a function that owns something
 * can still return at its first failure. Each must be given its empty value where it is declared.
 */
#ifndef WS_BASE_SCOPE_H
#define WS_BASE_SCOPE_H

#include <stdlib.h>
#include <string.h>

/* Clang's analyser does not follow a cleanup, and would report each such variable as a leak. */
#ifdef __clang_analyzer__
#define WS_CLEANUP(release) [[gnu::cleanup(release), clang::suppress]]
#else
#define WS_CLEANUP(release) [[gnu::cleanup(release)]]
#endif

/* A struct, and the function that takes its address: `WS_SCOPED(ws_labels_free) ws_labels x = {};`
 */
#define WS_SCOPED(release) WS_CLEANUP(release)

/* A pointer to a type whose header has WS_DEFINE_OWNED: `WS_OWNED(ws_reader) *reader = nullptr;` */
// NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type
#define WS_OWNED(type) WS_CLEANUP(type##_release) type
#define WS_DEFINE_OWNED(type, destructor)                                                          \
    static inline void type##_release(type **object) {                                             \
        destructor(*object);                                                                       \
    }
// NOLINTEND(bugprone-macro-parentheses)

/* Hands such a pointer on, and leaves it null. */
#define WS_TAKE(pointer) ((typeof(pointer))ws_take_at(&(pointer)))

static inline void *ws_take_at(void *address) {
    void *memory;
    memcpy(&memory, address, sizeof memory);
    memset(address, 0, sizeof memory);
    return memory;
}

/* Any pointer from malloc, or a WS_ARRAY, which starts with one. */
#define WS_FREED WS_CLEANUP(ws_free_at)

static inline void ws_free_at(void *address) {
    free(ws_take_at(address));
}

#endif
