#include "output/embedded.h"

const unsigned char ws_report_template[] = {
#embed "report.html" suffix(, )
    0,
};

const unsigned char ws_report_style[] = {
#embed "theme.css" suffix(, )
#embed "report.css" suffix(, )
    0,
};

const unsigned char ws_report_script[] = {
#embed "piano_roll.js" suffix(, )
#embed "report.js" suffix(, )
#embed "report_drawing.js" suffix(, )
#embed "report_player.js" suffix(, )
#embed "report_words.js" suffix(, )
    0,
};
