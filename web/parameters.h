/* The parameters of a header, as in `form-data; name=audio;filename="a b.wav"`. */
#ifndef WS_WEB_PARAMETERS_H
#define WS_WEB_PARAMETERS_H

/* A parameter's value, for the caller to free, or null if there is none or no memory. One spelled
 * `name*=UTF-8''...` (RFC 8187) comes before the plain one. */
[[nodiscard]] char *ws_header_parameter(const char *header, const char *name);

#endif
