# Short cuts for a Debian machine. CMake does the building; see docs/layout.md.
BUILD ?= build
CMAKE_OPTIONS ?=
JOBS ?= $(shell nproc)
PREFIX ?= /usr/local
BENCH_OPTIONS ?=
BENCH_PYTHON ?= $(BUILD)/speed/venv/bin/python

BUILD_PACKAGES = libc6-dev ninja-build pkg-config libavformat-dev libavcodec-dev \
	libavutil-dev libsoxr-dev libsqlite3-dev libutf8proc-dev libjansson-dev libcsv-dev \
	libcairo2-dev libmicrohttpd-dev liblinear-dev liblapacke-dev zlib1g-dev libexpat1-dev libzip-dev
TEST_PACKAGES = check ffmpeg

.PHONY: all demo test bench install deb wheel clean configure build-packages test-packages

all: configure
	cmake --build $(BUILD) -j $(JOBS) --target whosings whosings_shared manuals

demo: configure
	cmake --build $(BUILD) -j $(JOBS) --target whosings demo_songs
	@demo/run $(BUILD)

test: test-packages
	@$(MAKE) --no-print-directory configure
	cmake --build $(BUILD) -j $(JOBS)
	ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure --no-tests=error

bench: configure $(BENCH_PYTHON)
	@cmake/install-packages ffmpeg
	cmake --build $(BUILD) -j $(JOBS) --target whosings whosings_shared bench_run_jobs demo_songs
	$(BENCH_PYTHON) -m bench.speed --build $(BUILD) $(BENCH_OPTIONS)

$(BUILD)/speed/venv/bin/python:
	@cmake/install-packages python3-venv
	python3 -m venv $(BUILD)/speed/venv
	$@ -m pip install -q -r bench/speed/requirements.txt && \
		$@ -m pip install -q --no-deps -r bench/speed/requirements-alone.txt || { rm $@; false; }

install: all
	cmake --install $(BUILD) --prefix $(PREFIX)
	if [ -z "$(DESTDIR)" ] && [ "$$(id -u)" -eq 0 ]; then ldconfig; fi

deb: all
	@cmake/install-packages dpkg-dev file
	cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)/packages

wheel: build-packages .venv/bin/pip
	.venv/bin/pip wheel -q --no-deps -w $(BUILD)/packages .

.venv/bin/pip:
	@cmake/install-packages python3-venv
	python3 -m venv .venv

configure: build-packages
	cmake -B $(BUILD) $(if $(wildcard $(BUILD)/CMakeCache.txt),,-G Ninja) $(CMAKE_OPTIONS)

build-packages:
	@cmake/install-packages $(BUILD_PACKAGES)

test-packages:
	@cmake/install-packages $(BUILD_PACKAGES) $(TEST_PACKAGES)

clean:
	cmake --build $(BUILD) --target clean
