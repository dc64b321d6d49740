//! The top's parameters, from `-G`, `kerf.yaml`, a file list or a plan.

use crate::support::Project;
use crate::support::sandwich::{assert_adds, configure, spread, with_own_stage};

/// The sandwich, whose middle adds its parameter `FIRST`, and the second word of the file `TABLE`.
fn with_parameters() -> Project {
    let project = spread(&[]);
    with_own_stage(&project, "reg [15:0] words [0:1]; initial $readmemh(TABLE, words);", "words[1]");
    let table = "parameter TABLE = \"usual.hex\"";
    project.edit("design/own.sv", "parameter [15:0] ADD = 0", table);
    project.edit(
        "design/two_stages.v",
        "module middle",
        &format!("module middle #(parameter FIRST = 0, {table})"),
    );
    project.edit("design/two_stages.v", "#(10)", "#(FIRST)");
    project.edit("design/two_stages.v", "#(20)", "#(TABLE)");
    project.edit(
        "design/sandwich.v",
        "module sandwich",
        &format!("module sandwich #(parameter FIRST = 10, {table})"),
    );
    project.edit(
        "design/sandwich.v",
        "    middle middle",
        "    localparam FIXED = FIRST;\n    middle #(FIXED, TABLE) middle",
    );
    project.write_words("design/usual.hex", &[0, 20]);
    project.write_words("tables/other.hex", &[0, 44]);
    project
}

#[test]
fn the_flag_sets_both_designs_the_drop_in_and_the_plan() {
    let project = with_parameters();
    project.splits_equal("-G FIRST=8'h21 -GTABLE=../tables/other.hex");
    assert_adds(&project, [33, 44]);
    assert!(project.read("out/system/sandwich_split.v").contains("parameter FIRST = 8'd33"));
    assert!(!project.path("out/fpga/f1/usual.hex").exists());

    project.write("plan.yaml", project.read("out/plan.yaml"));
    configure(&project, &["parameters: {FIRST: 1}"]);
    project.splits_equal("--plan plan.yaml");
    assert_adds(&project, [33, 44]);
    assert_eq!(project.read("out/plan.yaml"), project.read("plan.yaml"));
}

/// What the first stage of the middle is given in the split of `design`.
#[track_caller]
fn first(project: &Project, design: &str) -> String {
    project.kerf(&format!("split {design} --out out --sim none")).exits(0);
    let top = project.read("out/fpga/f0/sandwich_f0.v");
    top.split_once(")) middle_a").unwrap().0.rsplit('(').next().unwrap().to_owned()
}

#[test]
fn a_file_list_gives_way_to_kerf_yaml_and_that_to_the_flag() {
    let project = with_parameters();
    let list = |option: &str| {
        project.write("design/all.f", format!("{option}\nstage.v own.sv two_stages.v sandwich.v\n"))
    };
    for option in [
        "-GFIRST=3",
        "-G FIRST=3",
        "-gFIRST=3",
        "-Psandwich.FIRST=3",
        "+parameter+sandwich.FIRST=3",
        "-pvalue+sandwich.FIRST=3",
        "-generic_top \"FIRST=3\"",
    ] {
        list(option);
        assert_eq!(first(&project, "design/all.f"), "3", "{option}");
    }
    configure(&project, &["parameters: {FIRST: 2 * 2}"]);
    assert_eq!(first(&project, "design/all.f"), "4");
    assert_eq!(first(&project, "design/all.f -G FIRST=5"), "5");
    list("-parameters more.txt");
    project.kerf("inspect design/all.f").fails(2, &["all.f:1", "-parameters"]);
}

#[test]
fn init_keeps_the_flag_and_a_wrong_setting_is_refused() {
    let project = with_parameters();
    project.kerf("inspect design -G FRIST=1").fails(2, &["no parameter FRIST", "did you mean FIRST"]);
    project.split("-G FIXED=1").fails(2, &["no parameter FIXED"]);
    project.split("-G sandwich.middle.FIRST=1").fails(2, &["only the top's"]);
    project.split("-G FIRST=many").fails(2, &["many", "constant"]);
    project.split("-G FIRST").fails(2, &["NAME=VALUE"]);
    std::fs::remove_file(project.path("design/kerf.yaml")).unwrap();
    project.kerf("init design -G FIRST=6").exits(0);
    assert_eq!(first(&project, "design"), "6");
}
