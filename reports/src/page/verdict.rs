//! The head of the page: whether to use the split, what it costs, and why.

use crate::document::{counted, grouped};
use crate::markup::{Element, element, text};
use crate::phrases::rate;
use crate::{Report, Run};

pub(super) fn draw(report: &Report) -> Element {
    let simulation = &report.simulation;
    let timeline = report.timeline.as_ref();
    let mood = match simulation.equal {
        Some(true) if !simulation.is_weak() && !report.structure.differs() => "good",
        _ if report.failure.is_some() => "bad",
        _ => "unsure",
    };
    let cause = report.failure.iter().flat_map(|failure| {
        [text("pre", &failure.cause).with("id", "cause"), text("pre", &failure.help).class("help")]
    });
    let bottleneck = timeline.and_then(|timeline| timeline.bottleneck.as_ref()).map(|bottleneck| {
        let sentences = format!(" {} {}", bottleneck.explanation, bottleneck.remedy);
        element("p").with("id", "bottleneck").child(text("b", "Bottleneck.")).text(sentences)
    });
    let warnings = report.remark_lines(false);
    let warnings = (!warnings.is_empty()).then(|| {
        element("details")
            .with("open", "")
            .child(text("summary", counted(warnings.len() as u64, "diagnostic")))
            .child(element("ul").children(warnings.iter().map(|warning| text("li", warning))))
    });
    element("section")
        .with("id", "verdict")
        .class(mood)
        .child(text("h2", report.headline()))
        .children((!report.is_refusal()).then(|| text("p", report.verdict())))
        .children(report.structure.line().map(|line| text("p", line).with("id", "structure")))
        .children(cause)
        .children((!report.is_refusal()).then(|| element("dl").children(figures(report))))
        .children(report.gating().into_iter().map(|line| text("p", line)))
        .children(bottleneck)
        .children(report.faults().map(|line| text("p", line)))
        .children(warnings)
}

fn figures(report: &Report) -> impl Iterator<Item = Element> {
    let simulation = &report.simulation;
    let (unsplit, split) = (simulation.unsplit, simulation.split);
    let how = if simulation.engine == crate::Checker::Rtl { "" } else { ", as modelled" };
    let both = |figure: fn(Run) -> Option<u64>| figure(unsplit).zip(figure(split));

    let words = simulation
        .equal
        .is_some_and(|is_equal| is_equal)
        .then(|| (grouped(simulation.words_compared), report.runs().to_owned()));
    let kept = report.throughput_kept().zip(unsplit.words_per_cycle).map(|(kept, full)| {
        (format!("{:.1} %", 100.0 * kept), format!("of {} words a cycle{how}", rate(full)))
    });
    let latency = both(|run| run.latency_cycles).map(|(before, after)| {
        let sign = if after < before { "−" } else { "" };
        let added = counted(after.abs_diff(before), "cycle");
        (format!("{sign}{added}"), format!("{} → {}{how}", grouped(before), grouped(after)))
    });
    let cycles = both(|run| run.cycles).map(|(before, after)| {
        let predicted = split.predicted_cycles.filter(|_| how.is_empty());
        let predicted = predicted.map(|cycles| format!(", {} modelled", grouped(cycles))).unwrap_or_default();
        (counted(after, "cycle"), format!("{} unsplit{predicted}{how}", grouped(before)))
    });
    let gbps: f64 = report.cuts.iter().fold(0.0, |sum, cut| sum + cut.demand_gbps);
    let cuts = Some((grouped(report.cuts.len() as u64), format!("carrying {gbps:.2} Gb/s")));
    let figures = [
        ("words", "Words compared", words),
        ("kept", "Throughput kept", kept),
        ("latency", "Latency added", latency),
        ("cycles", "Whole run", cycles),
        ("cut-count", "Channels cut", cuts),
    ];
    figures.into_iter().filter_map(|(id, name, figure)| {
        let (value, note) = figure?;
        let card = element("div").child(text("dt", name));
        Some(card.child(text("dd", value).with("id", id)).child(text("dd", note).class("note")))
    })
}
