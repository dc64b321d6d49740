//! Views of the JSON and YAML that Kerf writes. A lookup that finds nothing fails the test.

use serde_json::{Value, json};

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("not a list: {value}"))
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("not a number: {value}"))
}

pub fn strings(value: &Value) -> Vec<&str> {
    list(value).iter().map(|item| item.as_str().unwrap()).collect()
}

#[track_caller]
fn position(items: &Value, key: &str, name: &str) -> usize {
    let found = list(items).iter().position(|item| item[key] == name);
    found.unwrap_or_else(|| panic!("no {key} {name:?} in {items:#}"))
}

#[track_caller]
fn find<'a>(items: &'a Value, key: &str, name: &str) -> &'a Value {
    &items[position(items, key, name)]
}

/// `report.json`.
pub struct Report(pub Value);

impl Report {
    /// Something was cut, and RTL simulation compared words and found them equal.
    #[track_caller]
    pub fn assert_equal(&self) {
        let simulation = &self.0["simulation"];
        assert_eq!(simulation["engine"], "rtl");
        assert_eq!(simulation["equal"], true);
        assert!(number(&simulation["words_compared"]) > 0.0);
        assert!(!list(&self.0["cuts"]).is_empty(), "nothing was cut");
    }

    /// The method of a split that gates clocks.
    #[track_caller]
    pub fn method(&self) -> &str {
        self.0["exact"]["method"].as_str().expect("the split is exact")
    }

    /// The measured rate of such a split, which must be within 3 % of the model's.
    #[track_caller]
    pub fn modelled_rate(&self) -> f64 {
        let [measured, predicted] =
            ["measured_rate", "predicted_rate"].map(|key| number(&self.0["exact"][key]));
        assert!((predicted / measured - 1.0).abs() <= 0.03, "{predicted} by the model, {measured} measured");
        measured
    }

    #[track_caller]
    pub fn fpga(&self, name: &str) -> &Value {
        find(&self.0["fpgas"], "name", name)
    }

    #[track_caller]
    pub fn cut(&self, channel: &str) -> &Value {
        find(&self.0["cuts"], "channel", channel)
    }

    #[track_caller]
    pub fn home_of(&self, block: &str) -> &str {
        let home = list(&self.0["fpgas"]).iter().find(|fpga| strings(&fpga["blocks"]).contains(&block));
        home.unwrap_or_else(|| panic!("{block} is on no FPGA"))["name"].as_str().unwrap()
    }

    /// The FPGAs that have an entry, forwarding ones included.
    pub fn fpga_names(&self) -> Vec<&str> {
        list(&self.0["fpgas"]).iter().map(|fpga| fpga["name"].as_str().unwrap()).collect()
    }

    /// The FPGAs that hold a block which is neither a FIFO nor glue.
    pub fn working_fpgas(&self, design: &Inspection) -> Vec<&str> {
        let mut homes: Vec<_> =
            design.names_of("block").into_iter().map(|block| self.home_of(block)).collect();
        homes.sort_unstable();
        homes.dedup();
        homes
    }
}

/// The output of `kerf inspect --json`.
pub struct Inspection(pub Value);

impl Inspection {
    #[track_caller]
    pub fn block(&self, name: &str) -> &Value {
        find(&self.0["blocks"], "name", name)
    }

    #[track_caller]
    pub fn channel(&self, name: &str) -> &Value {
        find(&self.0["channels"], "name", name)
    }

    /// The names of the blocks of one kind, sorted.
    pub fn names_of(&self, kind: &str) -> Vec<&str> {
        let blocks = list(&self.0["blocks"]).iter().filter(|block| block["kind"] == kind);
        let mut names: Vec<_> = blocks.map(|block| block["name"].as_str().unwrap()).collect();
        names.sort_unstable();
        names
    }

    #[track_caller]
    pub fn are_grouped(&self, a: &str, b: &str) -> bool {
        number(&self.block(a)["group"]) == number(&self.block(b)["group"])
    }

    #[track_caller]
    pub fn uncuttable(&self, a: &str, b: &str) -> &Value {
        let ties = &self.0["ties"];
        let joins = |tie: &&Value| [a, b].iter().all(|end| strings(&tie["between"]).contains(end));
        list(ties).iter().find(joins).unwrap_or_else(|| panic!("no tie between {a} and {b} in {ties:#}"))
    }
}

/// `plan.yaml`.
pub struct Plan(pub Value);

impl Plan {
    #[track_caller]
    pub fn channel(&mut self, name: &str) -> &mut Value {
        let index = position(&self.0["channels"], "channel", name);
        &mut self.0["channels"][index]
    }

    #[track_caller]
    pub fn depth(&self, channel: &str) -> usize {
        number(&find(&self.0["channels"], "channel", channel)["depth"]) as usize
    }

    /// Deals `channel` to `routes`, each with its turns.
    pub fn stripe(&mut self, channel: &str, routes: &[(&[&str], u32)]) {
        let stripes =
            routes.iter().map(|(route, turns)| json!({"route": route, "turns": turns, "depth": 16}));
        *self.channel(channel) = json!({"channel": channel, "stripes": Vec::from_iter(stripes)});
    }

    pub fn to_yaml(&self) -> String {
        serde_yaml::to_string(&self.0).unwrap()
    }
}
