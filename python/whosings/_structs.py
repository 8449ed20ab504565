"""The structs of include/whosings/, under their own names.

tests/python/test_layouts.py compares each with the C compiler's.
"""

from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_int64,
    c_size_t,
    c_uint64,
    c_void_p,
)
from typing import Any


def list_of(item: type[Structure]) -> Any:
    return POINTER(POINTER(item))


Write = CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t)
Message = CFUNCTYPE(None, c_void_p, c_int, c_char_p)
TakePath = CFUNCTYPE(None, c_void_p, c_char_p)


class whosings_error(Structure):
    _fields_ = [("code", c_int), ("message", c_char * 1024)]


class whosings_audio(Structure):
    _fields_ = [
        ("path", c_char_p),
        ("bytes", c_char_p),
        ("size", c_size_t),
        ("samples", c_void_p),
        ("frame_count", c_size_t),
        ("sample_rate", c_int),
        ("channel_count", c_int),
        ("has_descriptor", c_bool),
        ("descriptor", c_int),
        ("offset", c_int64),
    ]


class whosings_settings(Structure):
    _fields_ = [
        ("database", c_char_p),
        ("models", c_char_p),
        ("method", c_char_p),
        ("separation", c_char_p),
        ("threshold", c_double),
        ("thread_count", c_int),
    ]


class whosings_request(Structure):
    _fields_ = [
        ("start_s", c_double),
        ("end_s", c_double),
        ("channel", c_int),
        ("threshold", c_double),
        ("top", c_size_t),
        ("singer", c_char_p),
        ("score", POINTER(whosings_audio)),
        ("track", c_char_p),
        ("own_tuning", c_bool),
        ("a4_hz", c_double),
        ("tunes", c_char_p),
        ("clustering", c_char_p),
        ("matcher", c_char_p),
        ("context", c_void_p),
        ("progress", c_void_p),
        ("message", Message),
        ("stems", c_void_p),
        ("reserved", c_uint64 * 24),
    ]


class whosings_candidate(Structure):
    _fields_ = [
        ("singer", c_char_p),
        ("score", c_double),
        ("probability", c_double),
        ("voice_s", c_double),
    ]


class whosings_identity(Structure):
    _fields_ = [
        ("verdict", c_int),
        ("singer", c_char_p),
        ("singer_count", c_size_t),
        ("singers", POINTER(whosings_candidate)),
        ("voice_s", c_double),
        ("duration_s", c_double),
        ("warning", c_char_p),
        ("candidate_count", c_size_t),
        ("candidates", POINTER(whosings_candidate)),
        ("probably", c_char_p),
    ]


class whosings_segment(Structure):
    _fields_ = [
        ("start_s", c_double),
        ("end_s", c_double),
        ("singer", c_char_p),
        ("probability", c_double),
        ("voice", c_int),
    ]


class whosings_verification(Structure):
    _fields_ = [
        ("singer", c_char_p),
        ("is_match", c_bool),
        ("score", c_double),
        ("probability", c_double),
    ]


class whosings_timeline(Structure):
    _fields_ = [("count", c_size_t), ("segments", list_of(whosings_segment))]


class whosings_matrix(Structure):
    _fields_ = [("row_count", c_size_t), ("column_count", c_size_t), ("values", c_void_p)]


class whosings_melody(Structure):
    _fields_ = [
        ("count", c_size_t),
        ("step_s", c_double),
        ("hz", c_void_p),
        ("confidence", c_void_p),
    ]


class whosings_stems(Structure):
    _fields_ = [
        ("sample_rate", c_int),
        ("channel_count", c_int),
        ("frame_count", c_size_t),
        ("voice", c_void_p),
        ("accompaniment", c_void_p),
    ]


class whosings_note(Structure):
    _fields_ = [
        ("onset_s", c_double),
        ("offset_s", c_double),
        ("midi", c_double),
        ("name", c_char_p),
        ("bar", c_int),
        ("beat", c_double),
        ("lyric", c_char_p),
        ("joins_next", c_bool),
    ]


class whosings_score_line(Structure):
    _fields_ = [
        ("kind", c_char_p),
        ("track", c_char_p),
        ("track_number", c_int),
        ("line", c_char_p),
        ("choice_count", c_size_t),
        ("warning", c_char_p),
    ]


class whosings_notes(Structure):
    _fields_ = [
        ("count", c_size_t),
        ("notes", list_of(whosings_note)),
        ("has_score", c_bool),
        ("is_score_mismatch", c_bool),
        ("midi_file", c_void_p),
        ("midi_file_size", c_size_t),
        ("line", POINTER(whosings_score_line)),
    ]


class whosings_note_error(Structure):
    _fields_ = [
        ("written", POINTER(whosings_note)),
        ("sung", POINTER(whosings_note)),
        ("key_shift_semitones", c_int),
        ("error_cents", c_double),
        ("timing_error_s", c_double),
    ]


class whosings_range(Structure):
    _fields_ = [
        ("lowest_midi", c_int),
        ("highest_midi", c_int),
        ("lowest", c_char_p),
        ("highest", c_char_p),
    ]


class whosings_vibrato(Structure):
    _fields_ = [
        ("rate_hz", c_double),
        ("width_cents", c_double),
        ("note_count", c_size_t),
        ("long_note_count", c_size_t),
    ]


class whosings_bar_grade(Structure):
    _fields_ = [
        ("is_bar", c_bool),
        ("bar", c_int),
        ("start_s", c_double),
        ("end_s", c_double),
        ("mean_error_cents", c_double),
        ("bias_cents", c_double),
        ("missed_count", c_size_t),
        ("lyrics", c_char_p),
    ]


class whosings_intonation(Structure):
    _fields_ = [
        ("grading", c_int),
        ("has_score", c_bool),
        ("count", c_size_t),
        ("notes", list_of(whosings_note_error)),
        ("first", c_size_t),
        ("end", c_size_t),
        ("missed_count", c_size_t),
        ("key_shift_semitones", c_int),
        ("tuning_cents", c_double),
        ("drift_cents", c_double),
        ("mean_error_cents", c_double),
        ("line", POINTER(whosings_score_line)),
        ("reference", c_int),
        ("reference_cents", c_double),
        ("range", POINTER(whosings_range)),
        ("vibrato", POINTER(whosings_vibrato)),
        ("worst_bar_count", c_size_t),
        ("worst_bars", list_of(whosings_bar_grade)),
    ]


class whosings_tune_match(Structure):
    _fields_ = [
        ("tune", c_char_p),
        ("score", c_double),
        ("start_s", c_double),
        ("transposition", c_int),
        ("probability", c_double),
    ]


class whosings_hum(Structure):
    _fields_ = [
        ("count", c_size_t),
        ("candidates", list_of(whosings_tune_match)),
        ("tune", c_char_p),
    ]


class whosings_analysis(Structure):
    _fields_ = [
        ("start_s", c_double),
        ("duration_s", c_double),
        ("voice_s", c_double),
        ("warning", c_char_p),
        ("identity", POINTER(whosings_identity)),
        ("verification", POINTER(whosings_verification)),
        ("timeline", POINTER(whosings_timeline)),
        ("embedding", POINTER(whosings_matrix)),
        ("mfcc", POINTER(whosings_matrix)),
        ("melody", POINTER(whosings_melody)),
        ("stems", POINTER(whosings_stems)),
        ("notes", POINTER(whosings_notes)),
        ("intonation", POINTER(whosings_intonation)),
        ("hum", POINTER(whosings_hum)),
    ]


class whosings_pitch(Structure):
    _fields_ = [("time_s", c_double), ("hz", c_double), ("confidence", c_double)]


TakePitch = CFUNCTYPE(None, c_void_p, POINTER(whosings_pitch))
TakeSegment = CFUNCTYPE(None, c_void_p, POINTER(whosings_segment))


class whosings_stream_settings(Structure):
    _fields_ = [
        ("sample_rate", c_int),
        ("channel_count", c_int),
        ("context", c_void_p),
        ("pitch", TakePitch),
        ("segment", TakeSegment),
    ]


class whosings_callbacks(Structure):
    _fields_ = [
        ("context", c_void_p),
        ("write", Write),
        ("message", Message),
        ("progress", c_void_p),
    ]


class whosings_singer(Structure):
    _fields_ = [
        ("name", c_char_p),
        ("recording_count", c_size_t),
        ("voice_s", c_double),
    ]


class whosings_singers(Structure):
    _fields_ = [("count", c_size_t), ("items", list_of(whosings_singer))]


class whosings_recording(Structure):
    _fields_ = [
        ("id", c_char_p),
        ("source", c_char_p),
        ("song", c_char_p),
        ("duration_s", c_double),
        ("voice_s", c_double),
        ("kept_s", c_double),
    ]


class whosings_recordings(Structure):
    _fields_ = [("count", c_size_t), ("items", list_of(whosings_recording))]


class whosings_track(Structure):
    _fields_ = [
        ("id", c_int64),
        ("path", c_char_p),
        ("number", c_int),
        ("start_s", c_double),
        ("duration_s", c_double),
        ("voice_s", c_double),
        ("artist", c_char_p),
        ("title", c_char_p),
        ("singer_count", c_size_t),
        ("singers", POINTER(c_char_p)),
    ]


class whosings_tracks(Structure):
    _fields_ = [("count", c_size_t), ("items", list_of(whosings_track))]


class whosings_indexing(Structure):
    _fields_ = [
        ("paths", POINTER(c_char_p)),
        ("path_count", c_size_t),
        ("artists", POINTER(c_char_p)),
        ("titles", POINTER(c_char_p)),
        ("manifest", c_char_p),
        ("prune", c_bool),
        ("force", c_bool),
        ("reserved", c_uint64 * 8),
    ]


class whosings_index_entry(Structure):
    _fields_ = [
        ("file", c_char_p),
        ("status", c_int),
        ("track", POINTER(whosings_track)),
        ("moved_from", c_char_p),
        ("message", c_char_p),
    ]


class whosings_index_entries(Structure):
    _fields_ = [("count", c_size_t), ("items", list_of(whosings_index_entry))]


class whosings_match(Structure):
    _fields_ = [
        ("track", POINTER(whosings_track)),
        ("is_match", c_bool),
        ("score", c_double),
        ("probability", c_double),
        ("singer", c_char_p),
        ("mark", c_int),
        ("segment_count", c_size_t),
        ("segments", list_of(whosings_segment)),
    ]


class whosings_matches(Structure):
    _fields_ = [("count", c_size_t), ("items", list_of(whosings_match))]
