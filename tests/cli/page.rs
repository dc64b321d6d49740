//! `report.html`, in Chromium.

use serde_json::{Value, json};

use crate::support::graph::{Node, Stream};
use crate::support::sabotage::break_bridge;
use crate::support::{Browser, Graph, Project, list, number, strings};

/// The pairs of labels in the shown pictures that overlap, and those that stick out of their boxes.
const CLASHES: &str = "{
    const labels = [...document.querySelectorAll('.shown text, .links text, #output text')]
        .map(e => [e.textContent, e.getBoundingClientRect(), e.closest('.node')?.querySelector('rect').getBoundingClientRect(), e.ownerSVGElement]);
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom - 1 && b.top < a.bottom - 1;
    labels.flatMap(([text, box, frame, svg], index) => [
        ...labels.slice(0, index).filter(other => other[3] === svg && meet(box, other[1])).map(other => [text, other[0]]),
        ...(frame && (box.left < frame.left || box.right > frame.right) ? [text] : []),
    ])
}";

/// The numbers in `text`, with their thousands unmarked.
fn numbers(text: &str) -> Vec<f64> {
    text.replace(',', "").split(' ').filter_map(|word| word.parse().ok()).collect()
}

#[track_caller]
fn assert_shows(text: &str, figures: &[f64], within: f64) {
    let shown = numbers(text);
    let is_near =
        shown.len() == figures.len() && shown.iter().zip(figures).all(|(a, b)| (a - b).abs() <= within);
    assert!(is_near, "{text:?} does not show {figures:?}");
}

fn opened(project: &Project, page: &str) -> Browser {
    let mut browser = Browser::new();
    browser.open(&project.path(page));
    browser
}

fn check_verdict(page: &mut Browser, report: &Value) {
    let simulation = &report["simulation"];
    let runs = |key: &str| ["unsplit", "split"].map(|run| number(&simulation[run][key]));
    assert_eq!(page.texts("#verdict h2"), ["Equal"]);
    assert_shows(&page.texts("#words")[0], &[number(&simulation["words_compared"])], 0.0);
    assert_shows(
        &page.texts("#kept")[0],
        &[100.0 * runs("words_per_cycle")[1] / runs("words_per_cycle")[0]],
        0.051,
    );
    assert_shows(&page.texts("#latency")[0], &[runs("latency_cycles")[1] - runs("latency_cycles")[0]], 0.0);
    assert_shows(&page.texts("#cycles")[0], &[runs("cycles")[1]], 0.0);
}

fn check_board_and_tables(page: &mut Browser, report: &Value) {
    for (index, fpga) in list(&report["fpgas"]).iter().enumerate() {
        let rows = page.rows(&format!(".card:nth-child({}) tr", index + 1));
        assert_eq!(rows.len(), 4);
        for row in rows {
            let figures = ["used", "limit"].map(|key| number(&fpga[key][row[0].to_lowercase()]));
            assert_shows(&row[3], &figures, 0.0);
        }
    }
    let link = &report["links"][0];
    for (row, load) in [0, 1].map(|side| (page.rows("#links tr")[side].clone(), &link["load_gbps"][side])) {
        assert_shows(&row[3], &[number(load), number(&link["capacity_gbps"])], 0.0051);
    }
    let rows = page.rows("#cuts tbody tr");
    assert_eq!(rows.len(), list(&report["cuts"]).len());
    for cut in list(&report["cuts"]) {
        let row = rows.iter().find(|row| row[0] == cut["channel"]).unwrap();
        assert_shows(
            &row[3..7].join(" "),
            &["width", "depth", "demand_gbps"].map(|key| number(&cut[key])),
            0.0051,
        );
        assert_eq!(
            [&row[2], &row[4], &row[7]],
            [
                cut["basis"].as_str().unwrap(),
                &strings(&cut["route"]).join(" → "),
                cut["traffic"].as_str().unwrap()
            ]
        );
    }
    let rows = page.rows("#blocks tbody tr");
    for fpga in list(&report["fpgas"]) {
        for name in strings(&fpga["blocks"]) {
            let block = list(&report["graph"]["blocks"]).iter().find(|block| block["name"] == name).unwrap();
            let row = rows.iter().find(|row| row[0] == name).unwrap();
            assert_shows(&row[4], &[number(&block["resources"]["lut"])], 0.0);
            assert_eq!([&fpga["name"], &block["source"]], [&row[2], &row[9]]);
        }
    }
}

fn check_charts(page: &mut Browser, timeline: &Value) {
    assert!(page.texts("#bottleneck")[0].contains(timeline["bottleneck"]["explanation"].as_str().unwrap()));
    let (gantt, occupancy) = (page.rows("#gantt tbody tr"), page.rows("#occupancy tbody tr"));
    // The share of a strip's box that its last layer fills, from points across it.
    let filled = "svg => { const path = [...svg.querySelectorAll('path')].at(-1); let count = 0;
        for (let x = 0.5; x < 1000; x += 4) for (let y = 1; y < 100; y += 2) count += path.isPointInFill({x, y});
        return count / 125 }";
    let sum = |series: &Value| list(series).iter().map(number).sum::<f64>();
    for (index, run) in [&timeline["unsplit"], &timeline["split"]].into_iter().enumerate() {
        assert!(!list(&run["blocks"]).is_empty() && !list(&run["buffers"]).is_empty());
        for block in list(&run["blocks"]) {
            let row = gantt.iter().position(|row| row[0] == block["name"]).unwrap();
            assert_shows(&gantt[row][3 + 2 * index], block["interval"].as_f64().as_slice(), 0.0051);
            let strip = format!("#gantt tr:nth-child({}) td:nth-child({}) svg", row + 1, 3 + 2 * index);
            let busy =
                sum(&block["busy"]) * number(&run["bucket_cycles"]) / number(&timeline["split"]["cycles"]);
            assert_shows(&page.each(&strip, filled)[0].to_string(), &[busy], 2.5);
        }
        for buffer in list(&run["buffers"]) {
            let row = occupancy.iter().find(|row| row[0] == buffer["name"]).unwrap();
            let peak = list(&buffer["occupancy"]).iter().map(number).fold(0.0, f64::max);
            assert_shows(&row[3 + 3 * index..][..2].join(" "), &[peak, number(&buffer["depth"])], 0.0);
        }
        let banks: usize = list(&run["buffers"]).iter().map(|buffer| list(&buffer["banks"]).len()).sum();
        assert!(banks > 0 && page.texts(&format!("#banks td:nth-child({}) .busy", 2 + index)).len() == banks);
        assert_shows(
            &page.texts("#output .key")[index],
            &[sum(&run["output_words"]), number(&run["cycles"])],
            0.0,
        );
    }
    let peaks = list(&timeline["split"]["links"])
        .iter()
        .map(|link| list(&link["load"]).iter().map(number).fold(0.0, f64::max));
    assert_shows(&page.texts("#link-load td.figure").join(" "), &peaks.collect::<Vec<_>>(), 0.0);
}

#[test]
fn the_figures_are_those_of_report_json() {
    let project = Project::sandwich("conventions/ping_pong.v");
    project.configure(&["place: {middle.fill: f0, middle.drain: f1}", "stimulus: {words: 126}"]);
    let report = project.splits_equal("--board pair").0;
    let mut page = opened(&project, "out/report.html");
    check_verdict(&mut page, &report);
    check_board_and_tables(&mut page, &report);
    check_charts(&mut page, &report["timeline"]);
    assert_eq!(page.evaluate(CLASHES), json!([]));

    let mut paper = |media: &str, scheme: &str| {
        let features = json!([{"name": "prefers-color-scheme", "value": scheme}]);
        page.call("Emulation.setEmulatedMedia", json!({"media": media, "features": features}));
        page.evaluate("getComputedStyle(document.body).backgroundColor")
    };
    assert_ne!(paper("screen", "dark"), paper("screen", "light"));
    assert_eq!(paper("print", "dark"), paper("screen", "light"));
}

/// A grid of `rows` × 8 blocks, each of which feeds the next in its row and in its column.
fn grid(rows: usize) -> Graph {
    let stream = |way: &str, row: usize, column: usize| Stream::axis(&format!("{way}_{row}_{column}"), 8);
    let node = |(row, column)| {
        let ends = |step: usize| {
            let down = (row + step > 0 && row + step < rows).then(|| stream("down", row + step, column));
            [stream("across", row, column + step)].into_iter().chain(down).collect()
        };
        Node::new(&format!("processing_element_with_a_long_name_{row}_{column}"), ends(0), ends(1))
    };
    Graph { nodes: (0..rows * 8).map(|index| node((index / 8, index % 8))).collect() }
}

#[test]
fn five_hundred_blocks_can_be_folded_searched_zoomed_and_sorted() {
    let project = Project::graph(&grid(63));
    project.configure(&["place: {\"*_4\": f1}", "safe: [\"*\"]"]);
    project.splits("--board u55c-pair");
    assert!(project.read("out/report.html").len() < 5_000_000);
    let mut page = opened(&project, "out/report.html");
    assert_eq!(page.texts(".shown .folded .note").iter().map(|note| numbers(note)[0]).sum::<f64>(), 504.0);
    assert_eq!(page.evaluate(CLASHES), json!([]));

    page.click(".shown .folded.fpga1");
    assert_eq!(page.texts(".shown .node.block").len(), 504);
    assert_eq!(page.texts(".marked").len(), list(&project.report().fpga("f1")["blocks"]).len());
    assert_eq!(page.evaluate(CLASHES), json!([]));

    page.enter("#find", "NAME_61_7");
    assert_eq!(page.texts("#found"), ["1 found"]);
    let is_on_top = "e => { const box = e.getBoundingClientRect(), frame = canvas.getBoundingClientRect();
        return box.top > frame.top && box.bottom < frame.bottom && box.left > frame.left && box.right < frame.right }";
    assert_eq!(page.each(".marked", is_on_top), [true]);
    assert!(page.texts(".marked title")[0].contains("name_61_7"));

    let mut width_after = |button: &str| {
        page.click(button);
        number(&page.each(".shown svg", "e => e.getBoundingClientRect().width")[0])
    };
    let widths = ["#larger", "#smaller", "#fit"].map(&mut width_after);
    assert!(widths[0] > widths[1] && widths[1] > widths[2], "{widths:?}");
    page.click("#fold");
    assert_eq!(page.texts(".folded.marked").len(), 1);

    let mut luts = || {
        page.click("#blocks th:nth-child(5) button");
        page.texts("#blocks td:nth-child(5)").iter().map(|text| numbers(text)[0]).collect::<Vec<_>>()
    };
    let (falling, rising) = (luts(), luts());
    assert!(rising.is_sorted() && rising.iter().rev().eq(&falling) && rising != falling);
    page.enter("#blocks input", "name_7_");
    assert_eq!(page.rows("#blocks tbody tr").len(), 8);
}

#[test]
fn a_failed_run_shows_its_cause() {
    let project = Project::graph(&Graph::chain(2, 32));
    project.configure(&["resources: {node_a: {dsp: 9000}}"]);
    project.split("").fails(3, &["out/no-fit/report.html"]);
    let mut page = opened(&project, "out/no-fit/report.html");
    assert_eq!(page.texts("#verdict h2"), ["No split fits"]);
    assert!(page.texts("#cause")[0].contains("block a needs 9000 DSPs"));
    assert_shows(&page.rows(".card:last-child .over")[0][3], &[9000.0, 1536.0], 0.0);

    project.configure(&["place: {a: f1, b: f0}", "stimulus: {words: 30, patience: 500}"]);
    for (fault, cause) in [("flip", "out_r differs at word 9"), ("jam", "channel a.out0 is stuck")] {
        project.splits("");
        break_bridge(&project, "a.out0", fault, 9);
        project.kerf("simulate out --simulator icarus").exits(1).says("which shows the cause");
        page.open(&project.path("out/report.html"));
        assert_eq!(page.texts("#verdict.bad h2").len(), 1);
        assert!(page.texts("#cause")[0].contains(cause));
    }
}

#[test]
fn a_deadlock_shows_its_cycle_and_marks_its_blocks() {
    let project = Project::sandwich("middles/shallow.v");
    project.add("cells/fifo.v");
    project.configure(&["stimulus: {words: 48, patience: 300}"]);
    project.compare("").exits(4);
    let mut page = opened(&project, "out/report.html");
    assert_eq!(page.texts("#verdict h2"), ["Deadlock"]);
    assert!(page.texts("#cause")[0].contains("middle.halve waits for room in middle.early"));
    assert_eq!(page.texts(".shown .culprit text:not(.note)"), ["halve", "zip"]);
}

#[test]
fn names_stay_text() {
    let project = crate::views::awkward();
    let mut page = opened(&project, "out/report.html");
    assert_eq!(page.texts("#blocks td").iter().filter(|name| name.contains("</script><b>")).count(), 2);
    assert!(page.texts("h1")[0].contains("<i>'$x\" &amp;"));
    assert!(page.texts("#blocks b, #cuts b, #graph b, #charts td b, h1 i").is_empty());
    page.enter("#find", "</script><b>");
    assert_eq!(page.texts("#found"), ["2 found"]);

    page.open(&project.path("out/graph.svg"));
    assert!(page.texts(".node text").iter().any(|name| name.contains("</script><b>")));
    assert!(page.texts("parsererror").is_empty());
}
