//! The JSON Schema of `report.json`, made from the types and their comments.

use kerf_constraints::Resource;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::Report;

/// Stands for [`kerf_constraints::Resources`].
pub(crate) struct Resources;

impl JsonSchema for Resources {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Resources".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let keys = Resource::ALL.map(|kind| kind.to_string().to_lowercase());
        let count = serde_json::json!({"type": "integer", "minimum": 0});
        let counts: serde_json::Map<_, _> = keys.iter().map(|key| (key.clone(), count.clone())).collect();
        json_schema!({"type": "object", "properties": counts, "required": keys})
    }
}

impl Report {
    /// The JSON Schema (draft 7) of `report.json`.
    pub fn schema() -> serde_json::Value {
        let mut schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<Self>().to_value();
        schema["definitions"]["Simulation"]["properties"]["weak_evidence"] = serde_json::json!({
            "description": "Whether the output was zero, never changed, was mostly silent or only repeated the input, or no cut carried a word.",
            "type": "boolean",
        });
        schema
    }
}
