/* The library's features, for native.py. Sound is 16 kHz, and frame i is centred on sample 320 i.
 */
#include "voice/features.h"

#include <string.h>

int training_band_start(int band) {
    return ws_voice_band_start(band);
}

/* `padded` has half a window of zeros before and after the sound. */
int training_spectra(const float *padded, size_t frame_count, ws_complex *spectra) {
    ws_fft *fft = nullptr;
    WS_TRY(ws_fft_new(WS_VOICE_WINDOW, &fft, nullptr));
    float window[WS_VOICE_WINDOW];
    ws_hann_window(window, WS_VOICE_WINDOW);
    for (size_t i = 0; i < frame_count; i++) {
        memcpy(spectra + i * WS_VOICE_BINS,
               ws_fft_forward(fft, padded + i * WS_VOICE_HOP, window, WS_VOICE_WINDOW),
               WS_VOICE_BINS * sizeof *spectra);
    }
    ws_fft_free(fft);
    return 0;
}

int training_voice_features(const ws_complex *spectra, size_t frame_count, uint8_t *bands,
                            uint8_t *harmonics) {
    ws_voice_features features;
    ws_voice_features_start(&features);
    for (size_t i = 0; i < frame_count; i++) {
        ws_voice_features_next(&features, spectra + i * WS_VOICE_BINS,
                               bands + i * WS_VOICE_BAND_FEATURES,
                               harmonics + i * WS_VOICE_HARMONIC_FEATURES);
    }
    return 0;
}

int training_band_products(const ws_complex *first, const ws_complex *second, size_t frame_count,
                           float *products) {
    for (size_t i = 0; i < frame_count; i++, first += WS_VOICE_BINS, second += WS_VOICE_BINS) {
        for (int band = 0, bin = 0; band < WS_VOICE_BANDS; band++) {
            float sum = 0;
            for (const int end = ws_voice_band_start(band + 1); bin < end; bin++) {
                sum += first[bin].re * second[bin].re + first[bin].im * second[bin].im;
            }
            *products++ = sum;
        }
    }
    return 0;
}
