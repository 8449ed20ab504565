/* Tags that FFmpeg cannot write, each as a string and its size. */
#ifndef TESTS_SUPPORT_TAG_BYTES_H
#define TESTS_SUPPORT_TAG_BYTES_H

#define WITH_SIZE(text) text, sizeof(text) - 1

/* clang-format off */
#define ID3_V24 "ID3\4\0\0\0\0\0\21" "TPE1\0\0\0\7\0\0" "\3Ann\0Bo"
#define ID3_V23_UTF16 "ID3\3\0\0\0\0\0\33" "TPE1\0\0\0\21\0\0" "\1\xff\xfe" "A\0n\0n\0\0\0\xff\xfe" "B\0o\0"
#define ID3_V22 "ID3\2\0\0\0\0\0\15" "TP1\0\0\7" "\0Ann\0Bo"
#define ID3_ARTISTS "ID3\4\0\0\0\0\0\47" "TPE1\0\0\0\4\0\0" "\3Ann" "TXXX\0\0\0\17\0\0" "\3ARTISTS\0Ann\0Bo"
#define ID3_UNSYNCHRONISED "ID3\4\0\0\0\0\0\25" "TPE1\0\0\0\13\0\3" "\0\0\0\6" "\0A\xff\0\0" "Bo"
#define ID3_NO_ARTIST "ID3\4\0\0\0\0\0\15" "TSSE\0\0\0\3\0\0" "\3ab"
#define APE_V2 "\6\0\0\0\0\0\0\0Artist\0Ann\0Bo" "APETAGEX\xd0\7\0\0\65\0\0\0\1\0\0\0" "\0\0\0\0\0\0\0\0\0\0\0\0"
/* What follows the header of an MP4 item. */
#define MP4_VALUES "\0\0\0\23" "data\0\0\0\1\0\0\0\0" "Ann" "\0\0\0\22" "data\0\0\0\1\0\0\0\0" "Bo"
/* clang-format on */

#endif
