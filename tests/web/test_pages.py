"""The report and the server's page, in headless Chromium. $WHOSINGS_SCREENSHOTS names a folder
for pictures of them."""

import os
import shutil
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.support.ui import WebDriverWait

SONG = "new/by-Alto.wav"
ENROLLED_SONG = "singers/Bass/song-1.wav"
DESKTOP, PHONE = (1200, 860), (375, 740)


class Browser(webdriver.Chrome):
    def select(self, selector):
        return self.wait(lambda: self.find_elements("css selector", selector))[0]

    def wait(self, condition):
        return WebDriverWait(self, 120, 0.2).until(lambda _: condition())

    def value(self, expression):
        return self.execute_script(f"return {expression}")

    def text(self, selector):
        return self.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(n => n.textContent).join()",
            selector,
        )

    def wait_for_text(self, selector, words):
        self.wait(lambda: words in self.text(selector) or self.text("section .warning"))
        assert words in self.text(selector), self.text("section .warning")

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
        )

    def check_fits(self, name):
        for size in PHONE, DESKTOP:
            self.resize(*size)
            if folder := os.environ.get("WHOSINGS_SCREENSHOTS"):
                self.save_screenshot(f"{folder}/{name}-{size[0]}.png")
            assert self.value("document.documentElement.scrollWidth") <= size[0]

    def go_to(self, page):
        self.select(f'nav [href="#{page}"]').click()
        self.select(f'[data-page="{page}"]:not([hidden])')

    def give(self, path, selector="section:not([hidden]) .source input"):
        self.select(selector).send_keys(os.path.abspath(path))


@pytest.fixture(scope="module")
def chromium(songs):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for argument in [
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-dev-shm-usage",
        "--disable-background-networking",
        "--disable-component-update",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--no-proxy-server",
        "--mute-audio",
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={songs / ENROLLED_SONG}",
    ]:
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with Browser(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
        browser.resize(*DESKTOP)
        yield browser


@pytest.fixture
def browser(chromium):
    yield chromium
    assert chromium.value("window.ran") is None
    chromium.get("about:blank")
    assert [entry for entry in chromium.get_log("browser") if entry["source"] != "network"] == []


def open_report(browser, program, *words):
    program.output("report", *words, "-o", "report.html", "--force")
    browser.get(Path("report.html").absolute().as_uri())


def write_score(program, song, wrong_bar=None):
    """The song's notes as MusicXML: four to a bar, with words. One bar may be half a tone low."""
    notes = program.json("notes", song)[0]["notes"]
    ends = [note["onset_s"] for note in notes[1:]] + [notes[-1]["offset_s"]]
    words = ["Sing", "&lt;b>", "très", "bien"]
    bars = {}
    for i, (note, end_s) in enumerate(zip(notes, ends, strict=True)):
        bar = i // 4 + 1
        alter = round(note["midi"]) % 12 - 0.6 * (bar == wrong_bar)
        bars[bar] = bars.get(bar, "") + (
            f"<note><pitch><step>C</step><alter>{alter}</alter>"
            f"<octave>{round(note['midi']) // 12 - 1}</octave></pitch>"
            f"<duration>{2 * (end_s - note['onset_s'])}</duration>"
            f"<lyric><text>{words[i % 4]}</text></lyric></note>"
        )
    music = "".join(f"<measure number='{bar}'>{bars[bar]}</measure>" for bar in bars)
    Path("score.musicxml").write_text(f"<score-partwise><part>{music}</part></score-partwise>")
    return [round(note["midi"]) for note in notes]


def spy(browser):
    """Keeps the pitches that are sounded in `sounded`, and what canvases write in `written`."""
    browser.execute_script("""
        Object.assign(window, {sounded: [], written: new Set(), stopCount: 0});
        const watch = ({prototype}, name, see) => {
            const real = prototype[name];
            prototype[name] = function (...words) {
                see(...words);
                return real.apply(this, words);
            };
        };
        watch(AudioParam, "setValueAtTime", (hz) => sounded.push(69 + 12 * Math.log2(hz / 440)));
        watch(AudioScheduledSourceNode, "stop", () => stopCount++);
        watch(CanvasRenderingContext2D, "fillText", (text) => written.add(String(text)));""")


def test_the_report_shows_what_the_commands_say(browser, program):
    open_report(browser, program, SONG, "--score", "by-Alto.mid", "--threshold", 0)
    [identity] = program.json("identify", SONG, "--threshold", 0)
    [intonation] = program.json("intonation", SONG, "--score", "by-Alto.mid")
    assert browser.text("h1") == f"{round(intonation['mean_error_cents'])} cents off, on average"
    assert browser.text("#source").endswith(" and ".join(identity["singers"]))
    assert browser.text("#candidates td:first-child").split(",") == [
        candidate["singer"] for candidate in identity["candidates"]
    ]
    assert browser.value("facts.intonation.notes") == intonation["notes"]
    assert browser.value("facts.hz") == pytest.approx(
        program.json("melody", SONG)[0]["hz"], abs=0.06
    )
    assert "Against by-Alto.mid" in browser.text("#intonation")
    assert browser.value("performance.getEntriesByType('resource')") == []
    browser.check_fits("report")


def test_a_report_with_a_score_leads_with_the_worst_bar_and_plays_the_notes(browser, program):
    pitches = write_score(program, SONG, wrong_bar=3)
    open_report(browser, program, SONG, "--score", "score.musicxml")
    spy(browser)
    assert browser.select("main > section").get_attribute("id") == "intonation"
    assert browser.select("#worst button").text.startswith('bar 3 "Sing <b> très bien"')
    browser.check_fits("report-score")
    assert {"1", "2", "Sing", "<b>", "très"} <= set(browser.value("[...written]"))

    browser.select("#heard [value=written]").click()
    assert browser.value("player.muted") and browser.value("sounded") == []
    browser.select("#worst button").click()
    sounded = browser.wait(lambda: browser.value("sounded"))
    assert any(sounded[i : i + 2] == pytest.approx(pitches[12:14], abs=0.2) for i in range(6))
    assert len(sounded) < 2 * len(pitches) - 8
    stop_count = browser.value("stopCount")
    browser.select("#heard [value=take]").click()
    assert browser.value("stopCount") > stop_count and not browser.value("player.muted")


def test_the_report_plays_from_a_click_and_switches_stems(browser, program):
    open_report(browser, program, SONG, "--start", 2, "--end", 12)
    browser.execute_script("player.defaultPlaybackRate = player.playbackRate = 0.1")
    ActionChains(browser).click(browser.select("#spectrogram")).perform()
    browser.wait(lambda: browser.value("player.played.length"))
    assert browser.value("player.played.start(0)") == pytest.approx(5, abs=0.1)
    browser.select("#play").click()
    paused_s = browser.value("player.currentTime")
    assert browser.text("#clock").endswith("/ 0:12")
    pictures, sounds = set(), set()
    for stem in "voice", "band", "mix":
        browser.select(f"#stems [value={stem}]").click()
        browser.wait(lambda: browser.value("player.readyState") >= 2)
        assert browser.value("player.duration") == pytest.approx(10, abs=0.2)
        assert browser.value("player.currentTime") == pytest.approx(paused_s, abs=0.1)
        pictures.add(browser.value("byId('spectrogram').toDataURL()"))
        sounds.add(browser.value("player.src"))
    assert len(pictures) == len(sounds) == 3


def test_the_report_keeps_text_as_text(browser, program, awkward_name):
    file_name = awkward_name.replace("/", "") + "<!--<script>.wav"
    shutil.copy(ENROLLED_SONG, file_name)
    program.output("singers", "rename", "Bass", awkward_name)
    open_report(browser, program, Path(file_name).absolute(), "--end", 6, "--threshold", 0)
    assert awkward_name in browser.text("#candidates")
    assert browser.text("#source").startswith(file_name)
    assert browser.value("document.images.length") == 0
    assert os.getcwd() not in Path("report.html").read_text()
    browser.check_fits("report-text")


def test_the_report_needs_no_singers_and_no_voice(browser, program):
    sound = Path(SONG).read_bytes()
    Path("silence.wav").write_bytes(sound[:100] + bytes(len(sound) - 100))
    open_report(browser, program, "silence.wav", "--end", 2, "--db", "none.db")
    assert browser.text("h1") == "Nobody sings"
    assert "Nobody was enrolled" in browser.text("#candidates")


def test_enrol_identify_and_open_the_report(browser, serve, program):
    browser.get(serve("--db", "new.db").url)
    browser.select("#nobody:not([hidden]) a").click()
    browser.select("[data-page=enroll]:not([hidden]) #enroll-name").send_keys("Ada")
    browser.give(ENROLLED_SONG)
    browser.wait_for_text("article", "seconds of voice to Ada")
    browser.check_fits("enrol")
    assert [row["singer"] for row in program.json("singers", "list", "--db", "new.db")] == ["Ada"]

    browser.go_to("identify")
    browser.give(ENROLLED_SONG)
    browser.wait_for_text(".answer", "Ada")
    browser.check_fits("identify")
    browser.select("[data-page=identify] article button").click()
    browser.switch_to.frame(browser.select("iframe"))
    browser.wait_for_text("h1", "Ada")
    browser.wait(lambda: browser.value("document.querySelector('audio').readyState"))
    browser.switch_to.default_content()


def test_the_microphone(browser, serve):
    browser.get(serve().url)
    record = browser.select("[data-page=identify] .record")
    record.click()
    browser.wait(lambda: "Stop" in record.text and int(record.text.split("(")[1].split()[0]) >= 8)
    record.click()
    browser.wait_for_text("article", "seconds of voice")
    assert browser.text("article td:first-child") == "Bass,Alto"
    assert "cut short" not in browser.text("article")


def test_hum_and_intonation(browser, serve):
    browser.get(serve().url + "#hum")
    browser.give("by-Alto.mid", "#add-tunes")
    browser.wait_for_text("#tunes", "by-Alto")
    browser.give(SONG)
    browser.wait_for_text(".answer", "by-Alto")
    browser.check_fits("hum")
    browser.give(ENROLLED_SONG)
    browser.wait_for_text(".answer", "Not sure")

    browser.go_to("intonation")
    browser.give("by-Alto.mid", "#score")
    browser.give(SONG)
    browser.wait_for_text("[data-page=intonation] th", "Bar, beat")
    browser.check_fits("intonation")


def sing(browser, seconds):
    """Gives the names of the notes that the roll showed meanwhile."""
    record, heard = browser.select("[data-page=intonation] .record"), set()

    def has_sung():
        heard.add(browser.select("#practice-roll").get_attribute("aria-label"))
        return "Stop" in record.text and int(record.text.split("(")[1].split()[0]) >= seconds

    record.click()
    browser.wait(has_sung)
    if folder := os.environ.get("WHOSINGS_SCREENSHOTS"):
        browser.save_screenshot(f"{folder}/singing.png")
    record.click()
    return heard


def test_practice_with_the_microphone(browser, serve, program):
    pitches = write_score(program, ENROLLED_SONG)
    browser.get(serve().url + "#intonation")
    spy(browser)
    browser.give("score.musicxml", "#score")
    browser.select("#practice:not([hidden]) #key option[value='-2']").click()
    browser.select("#key option[value='0']").click()
    browser.check_fits("practice-score")
    assert {"1", "Sing", "<b>"} <= set(browser.value("[...written]"))

    heard = sing(browser, 8)
    first = pitches[0]
    assert browser.value("sounded") == pytest.approx([first - 2, first, first], abs=0.01)
    names = browser.value(f"{pitches}.map(pianoRoll.noteName)")
    assert len(heard & set(names)) >= 3
    browser.wait_for_text("[data-page=intonation] .answer", "cents off")
    assert "take before" not in browser.text("article")

    browser.give(ENROLLED_SONG)
    browser.wait_for_text("article th", "The take before")
    assert "Before" in browser.text("article th") and "<b>" in browser.text("article td")
    assert browser.select("#earlier-key").is_displayed()
    browser.check_fits("practice")

    browser.give("score.musicxml", "#score")
    browser.wait_for_text("#score-name", "score.musicxml")
    browser.give(ENROLLED_SONG)
    browser.wait_for_text("[data-page=intonation] .answer", "cents off")
    assert "take before" not in browser.text("article")


def test_the_live_pitch_needs_no_score(browser, serve):
    browser.get(serve().url + "#intonation")
    assert len(sing(browser, 4)) >= 4
    browser.wait_for_text("[data-page=intonation] .answer", "cents off")


def test_the_live_pitch_follows_a_slow_singer_in_another_octave(browser, serve):
    browser.get(serve().url)
    pitches, places = browser.execute_async_script("""
        Promise.all([import("./live_pitch.js"), import("./follower.js")]).then(([live, follow]) => {
            const tone = (midi) => Float32Array.from({length: 2048}, (_, i) => {
                const phase = 2 * Math.PI * 440 * 2 ** ((midi - 69) / 12) * i / 48000;
                return midi && 0.05 * Math.sin(phase) + 0.1 * Math.sin(2 * phase);
            });
            const tune = [60, 62, 64, 60, 67, 65];
            const notes = tune.map((target, i) => ({onset_s: 5 + i, offset_s: 6 + i, target}));
            const follower = new follow.Follower(notes);
            for (let i = 0; i < 60; i++) follower.take(0);
            for (const midi of tune) for (let i = 0; i < 40; i++) follower.take(midi - 12.25);
            arguments[0]([
                [0, 40.5, 57.2, 84].map((midi) => live.pitchOf(tone(midi), 48000)),
                tune.map((_, i) => follower.points[80 + 40 * i]),
            ]);
        });""")
    assert pitches == pytest.approx([0, 40.5, 57.2, 84], abs=0.05)
    assert [int(time_s) for time_s, _ in places] == [5, 6, 7, 8, 9, 10]
    assert [midi + 0.25 for _, midi in places] == [60, 62, 64, 60, 67, 65]


def test_a_score_that_cannot_be_read_says_how_to_export_it(browser, serve):
    Path("song.mscx").write_text("<museScore/>")
    browser.get(serve().url + "#intonation")
    browser.give("song.mscx", "#score")
    browser.wait_for_text("#score-name", "File > Export")


def test_a_dropped_file_that_is_not_sound(browser, serve):
    browser.get(serve().url)
    browser.execute_script("""
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["words"], "<b>notes.wav"));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));""")
    assert browser.select("article .warning").text.startswith("<b>notes.wav")


def test_singers_and_the_collection_keep_text_as_text(browser, serve, program, awkward_name):
    program.output("singers", "rename", "Bass", awkward_name)
    track = shutil.copy(ENROLLED_SONG, "<img src=x onerror=window.ran=1>.wav")
    program.output("index", track)
    browser.get(serve("--token", "sesame").url + "#singers")
    browser.select("#unlock:not([hidden]) input").send_keys("sesame\n")
    browser.select("details summary").click()
    browser.wait_for_text("details", "song-1.wav")
    assert browser.text("summary strong") == f"{awkward_name},Alto"
    browser.check_fits("singers")
    browser.select("details button").click()
    browser.wait_for_text(".track", track)
    browser.check_fits("collection")
    assert browser.value("document.images.length") == 1

    browser.go_to("singers")
    browser.refresh()
    browser.select("details summary").click()
    browser.select("details[open] button:last-child").click()
    browser.switch_to.alert.accept()
    browser.wait_for_text("[data-page=singers]", "1 of 1 singer")
    assert [row["singer"] for row in program.json("singers", "list")] == ["Alto"]


def test_a_found_track_is_played_and_marked(browser, serve, program):
    Path("list.csv").write_text(
        "path,singer,song\n"
        + "".join(f"singers/Tenor/song-{n}.wav,Tom,Song {n}\n" for n in (1, 2, 3))
        + "new/by-Tenor.wav,,\nnew/by-Soprano.wav,Sue,Air\n"
    )
    program.output("index", "--manifest", "list.csv")
    browser.get(serve().url + "#collection")
    browser.select("[data-page=collection]:not([hidden]) #find input").send_keys("Tom\n")
    browser.wait_for_text(".tracks", "by-Tenor.wav")
    first, *others = program.json("find", "Tom")
    sure = [odds for odds in browser.find_elements("css selector", ".odds") if odds.text[0] != "p"]
    assert len(sure) == 1 + len(others)

    browser.select(".track .play").click()
    browser.wait(lambda: browser.value("document.querySelector('.track audio')?.currentTime"))
    left_s = first["duration_s"] - first["segments"][0]["start_s"]
    assert browser.value("document.querySelector('audio').duration") == pytest.approx(left_s, 0.02)
    browser.select(".mark[value=no]").click()
    browser.select(".mark[value=no][aria-pressed=true]")
    assert first["id"] not in [track["id"] for track in program.json("find", "Tom")]
    browser.select(".mark[value=yes]").click()
    browser.select(".mark[value=yes][aria-pressed=true]")
    marks = {track["id"]: track.get("mark") for track in program.json("find", "Tom")}
    assert marks[first["id"]] == "yes"
    browser.check_fits("found")


def test_a_song_is_separated_with_its_notes(browser, serve):
    browser.get(serve().url + "#separate")
    browser.give(SONG)
    browser.wait_for_text("article", "Save the notes as MIDI")
    links = browser.find_elements("css selector", "article a")
    assert [link.get_attribute("download") for link in links] == [
        "by-Alto.voice.mp3",
        "by-Alto.accompaniment.mp3",
        "by-Alto.mid",
    ]
    lengths_s = "[...document.querySelectorAll('.stem audio')].map((one) => one.duration || 0)"
    browser.wait(lambda: all(browser.value(lengths_s)))
    assert browser.value(lengths_s) == pytest.approx([15, 15], abs=0.2)
    browser.check_fits("separate")


def test_a_likely_singer_is_given_as_probably(browser, serve, program):
    open_report(browser, program, ENROLLED_SONG, "--end", 8, "--threshold", 1)
    assert browser.text("h1") == "Probably Bass"
    [identity] = program.json("identify", ENROLLED_SONG, "--threshold", 1)
    browser.get(serve().url)
    script = "import('./views.js').then((v) => arguments[1](v.identity(arguments[0])[0].innerText))"
    assert browser.execute_async_script(script, identity) == "Probably Bass"


def test_a_recording_is_moved_and_removed(browser, serve, program):
    browser.get(serve().url + "#singers")
    browser.select("details summary").click()
    browser.select("details[open] td button").click()
    browser.switch_to.alert.send_keys("Bass")
    browser.switch_to.alert.accept()
    browser.wait_for_text("summary", "2 recordings")
    browser.select("details summary").click()
    browser.select("details[open] td button:last-child").click()
    browser.switch_to.alert.accept()
    browser.wait_for_text("summary", "1 recording,")
    [bass] = program.json("singers", "show", "Bass")
    assert [Path(one["source"]).parent.name for one in bass["recordings"]] == ["Bass"]
