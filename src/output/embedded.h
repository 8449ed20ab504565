/* The parts of the report's page that are built into the library. Each is UTF-8, ended by a zero.
 */
#ifndef WS_OUTPUT_EMBEDDED_H
#define WS_OUTPUT_EMBEDDED_H

extern const unsigned char ws_report_template[];
extern const unsigned char ws_report_style[];
extern const unsigned char ws_report_script[];

#endif
