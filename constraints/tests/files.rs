//! The three files, as people write them well and badly.

use std::fs;
use std::path::Path;

use kerf_constraints::*;
use miette::{Diagnostic, NarratableReportHandler};

fn with_file<T>(bytes: impl AsRef<[u8]>, read: impl FnOnce(&Path) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file.yaml");
    fs::write(&path, bytes).unwrap();
    read(&path)
}

fn board(bytes: impl AsRef<[u8]>) -> Result<Board, Error> {
    with_file(bytes, |path| Board::load("file.yaml", path.parent().unwrap()))
}

fn design(text: &str) -> Result<DesignFile, Error> {
    with_file(text, DesignFile::read)
}

fn drawn(error: &Error) -> String {
    let mut text = String::new();
    NarratableReportHandler::new().render_report(&mut text, error).unwrap();
    text
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, line: usize, words: &str) {
    let text = drawn(&result.unwrap_err());
    assert!(text.contains(&format!("file.yaml:{line}: ")) && text.contains(words), "{line}, {words}: {text}");
}

const BOARD: &str = "\
format: 1
ceilings: {lut: 70%} # 450 µs
fpgas:
  - {name: f0, part: xc7k325t}
  - {name: f1, host: true, resources: {lut: 50000, ff: 100000}, reserved: {lut: 4000}}
links:
  - between: [f0, f1]
    lanes: 1
    line_rate: 7.8125 Gb/s
    latency: 450 ns
";

#[test]
fn presets_describe_the_reference_cluster() {
    let ring = Board::load("RING4", Path::new(".")).unwrap();
    assert_eq!(ring.fpgas[0].limit.to_array(), [142_660, 203_800, 672, 712, 0]);
    assert_eq!(ring.fpgas[3].limit.to_array(), [169_680, 242_400, 1536, 960, 0]);
    assert_eq!(
        ring.links.iter().map(|link| link.between).collect::<Vec<_>>(),
        [[0, 1], [1, 2], [2, 3], [3, 0]]
    );
    assert!((ring.links[0].capacity_gbps() - 7.564).abs() < 5e-4);
    let pair = board(preset("Pair").unwrap().yaml).unwrap();
    assert_eq!((&pair.fpgas[..], &pair.links[..], pair.host), (&ring.fpgas[..2], &ring.links[..1], 0));
    assert!(drawn(&Board::load("rign4", Path::new(".")).unwrap_err()).contains("did you mean `ring4`"));
    assert!(drawn(&preset("mesh").unwrap_err()).contains("did you mean `mesh3x3`"));
    assert!(drawn(&preset("star").unwrap_err()).contains("ring4, pair"));
}

#[test]
fn a_board_is_the_same_however_it_is_typed_or_saved() {
    let clean = board(BOARD).unwrap();
    assert_eq!((clean.host, clean.fpgas[1].limit.to_array()), (1, [32_200, 50_000, 0, 0, 0]));
    for (from, to) in [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("format", "\u{feff}Format"),
        ("lut", "LUT"),
        ("70%", "0.7"),
        ("70%", "'70 %'"),
        ("true", "Yes"),
        ("xc7k", "XC7K"),
        ("50000", "50_000"),
        ("50000", "\"50,000\""),
        ("50000", "5e4"),
        ("[f0, f1]", "[F0, F1]"),
        ("line_rate", "line-rate"),
        ("7.8125 Gb/s", "7.8125Gbps"),
        ("7.8125 Gb/s", "7812.5 Mb/s"),
        ("7.8125 Gb/s", ""),
        ("450 ns", "0.45 µs"),
        ("450 ns", ""),
        ("lanes: 1", ""),
        ("[f0, f1]", "[f0,\n\tf1]"),
        ("[f0, f1]", "[f0, f1]#near"),
        ("links:", "every_link: {lanes: unused}\nlinks:"),
    ] {
        assert_eq!(board(BOARD.replace(from, to)).unwrap(), clean, "{to:?}");
    }
    let utf16: Vec<u8> = format!("\u{feff}{BOARD}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(board(utf16).unwrap(), clean);
    for part in ["XC7K325T-2FFG900C", "xc7k325tffg900-2"] {
        assert_eq!(board(BOARD.replace("xc7k325t", part)).unwrap().fpgas[0].limit, clean.fpgas[0].limit);
    }
}

#[test]
fn a_bad_board_names_its_line_and_cause() {
    for (from, to, line, words) in [
        ("format: 1", "format: 2\nnovelty: 1", 1, "upgrade Kerf"),
        ("format: 1\n", "", 1, "`format: 1`"),
        ("70%", "70", 2, "no `%`"),
        ("70%", "170%", 2, "outside"),
        ("70%", "0", 2, "ceiling of 0"),
        ("70%", ".nan", 2, "number"),
        ("name: f0", "name: ../f0", 4, "start with a letter"),
        ("name: f1", "name: F0", 5, "two FPGAs"),
        ("xc7k325t", "xc7k352t", 4, "did you mean `xc7k325t`"),
        ("xc7k325t", "xcu500", 4, "does not know"),
        ("xc7k325t", "'xc7k325t; exit'", 4, "not a part number"),
        (", part: xc7k325t", "", 4, "`part` is missing"),
        (", ff: 100000", "", 5, "no FF"),
        ("50000", "50,000", 5, "a comma ends a value"),
        ("50000", "50.000", 5, "not a count"),
        ("50000", "-5", 5, "not a count"),
        ("50000", "1e30", 5, "out of range"),
        ("4000", "60000", 5, "has only 50000"),
        ("[f0, f1]", "[f0, f0]", 7, "to itself"),
        ("[f0, f1]", "[f0]", 7, "two ends"),
        ("[f0, f1]", "[f0, fpga9]", 7, "f0, f1"),
        ("lanes: 1", "lanes: 0", 8, "from 1 to 16"),
        ("lanes: 1", "lane: 1", 8, "did you mean `lanes`"),
        ("    lanes", "\tlanes", 8, "not tabs"),
        ("lanes: 1", "lanes: 1\n    Lanes: 2", 9, "twice"),
        (" Gb/s", "", 9, "no unit"),
        ("Gb/s", "GB/s", 9, "bytes"),
        ("7.8125", "7,8125", 9, "comma"),
        ("450 ns", "0 ns", 10, "outside"),
        ("450 ns", "4\0", 10, "plain UTF-8"),
    ] {
        assert_refused(board(BOARD.replace(from, to)), line, words);
    }
}

#[test]
fn input_past_the_limits_is_refused() {
    let many: String = (0..65).map(|i| format!("- {{name: f{i}, part: xcu50}}\n")).collect();
    assert_refused(board(format!("format: 1\nfpgas:\n{many}")), 67, "at most 64");
    assert_refused(board("[".repeat(1 << 20)), 1, "brackets are open");
    assert!(drawn(&board("#".repeat(9 << 20)).unwrap_err()).contains("larger than 8 MiB"));
    let aliases: String = (1..40).map(|i| format!("a{i}: &a{i} [*a{0}, *a{0}]\n", i - 1)).collect();
    assert!(drawn(&board(format!("a0: &a0 x\n{aliases}")).unwrap_err()).contains("not valid YAML"));
}

#[test]
fn damage_anywhere_gives_a_board_or_an_error_that_can_be_drawn() {
    for (at, _) in BOARD.char_indices() {
        let (before, after) = BOARD.split_at(at);
        for damage in ["", "é", "\"", "*", "!", "\n", "{", "? "] {
            for text in [format!("{before}{damage}"), format!("{before}{damage}{after}")] {
                if let Err(error) = board(&text) {
                    assert!(drawn(&error).contains("file.yaml"), "{text}");
                }
            }
        }
    }
}

#[test]
fn clocks_are_frequencies_or_periods() {
    for text in ["100 MHz", "100MHz", " 100 mhz", "0.1 GHz", "1e8 Hz", "10 ns", "10000ps"] {
        assert_eq!(text.parse::<Frequency>().unwrap(), Frequency::from_mhz(100.0), "{text}");
    }
    for text in ["100", "", "0 MHz", "0 ns", "-5 MHz", "NaN MHz", "1e999 MHz", "100 GHz", "100 M"] {
        assert!(text.parse::<Frequency>().unwrap_err().to_string().contains("`100 MHz`"), "{text}");
    }
    assert_eq!(Frequency::from_mhz(100.0).to_string(), "100 MHz");
    assert_eq!("3 ns".parse::<Frequency>().unwrap().to_string(), "333.333 MHz");
}

const DESIGN: &str = "\
format: 1 # scale is pinned, at 5 µs
top: scale_top
clock: 4 ns
board: pair
place: {scale: f1, \"core.dense*\": f0}
together: [[split_U0, join_U0]]
ports:
resources: {scale: {lut: 1200, dsp: 4}}
stimulus:
  starts: 4
  max_cycles: 1e6
  ports:
    in_r: {file: pixels.dat, format: RAW}
    gain: {value: 0x1f}
    key: {value: 123456789012345678901234567890123456789012345}
";

#[test]
fn a_design_file_is_read_whole() {
    let file = design(DESIGN).unwrap();
    assert_eq!((file.top.as_deref(), file.board.as_deref()), (Some("scale_top"), Some("pair")));
    assert_eq!(file.clock, Some(Frequency::from_mhz(250.0)));
    assert_eq!(file.place["core.dense*"], "f0");
    assert_eq!(file.together, [["split_U0", "join_U0"]]);
    assert!(file.ports.is_empty());
    assert_eq!(file.resources["scale"].to_array(), [1200, 0, 4, 0, 0]);
    let Stimulus { starts, max_cycles, ports, .. } = &file.stimulus;
    assert_eq!((*starts, *max_cycles), (Some(4), Some(1_000_000)));
    assert_eq!(ports["in_r"].format, Some(WordFormat::Binary));
    assert_eq!(ports["gain"].value.as_deref(), Some("0x1f"));
    assert_eq!(ports["key"].value.as_deref(), Some("123456789012345678901234567890123456789012345"));
}

#[test]
fn names_stay_as_typed_through_aliases() {
    let file = design("format: 1\ntop: 1e3\nsafe: 007\ninclude: &both [no, 0x10]\ndata: *both").unwrap();
    assert_eq!([file.top.unwrap(), file.safe.concat(), file.data.join(" ")], ["1e3", "007", "no 0x10"]);
}

#[test]
fn a_bad_design_file_names_its_line_and_cause() {
    for (from, to, line, words) in [
        ("4 ns", "100", 3, "no unit"),
        ("place", "palce", 5, "did you mean `place`"),
        ("\"core.dense*\"", "scale", 5, "twice"),
        ("\"core.dense*\"", "*_U0", 5, "in quotes"),
        ("scale: f1", "scale: ", 5, "found nothing"),
        ("[[split_U0, join_U0]]", "[split_U0, join_U0]", 6, "expected a list"),
        ("starts: 4", "starts: 0", 10, "out of range"),
        ("RAW", "hexx", 13, "did you mean `hex`"),
        ("value: 0x1f", "value: 1, file: a.hex", 14, "both"),
        ("value: 0x1f", "value: 10, format: hex", 14, "has none"),
    ] {
        assert_refused(design(&DESIGN.replace(from, to)), line, words);
    }
    assert!(drawn(&design("").unwrap_err()).contains("`format: 1`"));
}

#[test]
fn a_complaint_underlines_its_own_entry_though_the_word_stands_earlier() {
    let file = design(DESIGN).unwrap();
    for (key, typed) in [
        (file.key("place").child("scale"), "scale: f1"),
        (file.key("place").item(1), "\"core"),
        (file.key("together").item(0).item(1), "join_U0"),
        (file.key("resources").child("scale"), "scale: {"),
    ] {
        let error = key.complain("no such block".into(), "fix it".into());
        assert_eq!(error.labels().unwrap().next().unwrap().offset(), DESIGN.find(typed).unwrap());
    }
    assert_eq!(DesignFile::default().key("place").complain("odd".into(), String::new()).to_string(), "odd");
}

#[test]
fn a_plan_survives_writing_whatever_its_names() {
    let names = ["a.b[3].c", "null", "007", "1e3", "*", "x: y #z", "assign@12", "true"];
    let place = names.iter().map(|&name| (name.to_owned(), "null".to_owned())).collect();
    let route = vec!["f0".to_owned(), "no".to_owned()];
    let route = kerf_constraints::PlannedRoute { route, links: vec![3], depth: 64, turns: None };
    let channels = names.map(|name| PlannedChannel {
        channel: name.into(),
        routes: vec![route.clone(); name.len() % 3],
        rate: Some(1.2e-7),
    });
    let plan = PlanFile::new("top".into(), place, channels.into());
    let read = with_file(plan.to_yaml(), PlanFile::read).unwrap();
    assert_eq!((read.top, read.place, read.channels), (plan.top, plan.place, plan.channels));
}

#[test]
fn a_bad_plan_names_its_line_and_cause() {
    for (channel, words) in [
        ("{channel: a, route: [f0], depth: 2}", "twice"),
        ("{channel: b, route: [], depth: 2}", "empty"),
        ("{channel: b, route: [f0, f1, F0], depth: 2}", "passes `F0` twice"),
        ("{channel: b, route: [f0], depth: 0}", "out of range"),
        ("{channel: b, route: [f0]}", "`depth` is missing"),
        ("{channel: b}", "`route` is missing"),
        ("{channel: b, rate: 1.5}", "0 to 1 words a cycle"),
        ("{channel: b, route: [f0, f1], links: [0, 1], depth: 2}", "cannot take 2 links"),
        ("{channel: b, stripes: []}", "0 stripes"),
        ("{channel: b, depth: 2, stripes: [{route: [f0, f1], depth: 2}]}", "cannot have `depth` too"),
        ("{channel: b, stripes: [{route: [f0, f1], depth: 2, turns: 0}]}", "out of range"),
        ("{channel: b, stripes: [{route: [f0, f1], depth: 2}, {route: [f0, f3], depth: 2}]}", "same two"),
    ] {
        let text =
            format!("format: 1\ntop: t\nchannels:\n- {{channel: a, route: [f0], depth: 2}}\n- {channel}");
        assert_refused(with_file(text, PlanFile::read), 5, words);
    }
}

#[test]
fn the_nearest_name_is_close_or_there_is_none() {
    let known = ["scale_U0", "scale_U1", "join_U0"];
    assert_eq!(nearest("SCAEL_u1", known), Some("scale_U1"));
    assert_eq!(nearest("filter", known), None);
    assert_eq!(nearest("bram", ["uram", "bram18"]), Some("bram18"));
    assert_eq!(nearest("c", ["a", "b"]), None);
}
