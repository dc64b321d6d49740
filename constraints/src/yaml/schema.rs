//! JSON Schemas (draft 7). They are for editors: Kerf itself takes more spellings, and checks more.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::json;

use super::FORMAT;

/// The schema of a file whose top-level keys are `format` and those of `T`, of which `required` must be given.
pub(crate) fn schema_of<T: JsonSchema>(title: &str, required: &[&str]) -> Schema {
    // An editor would type an empty default in when it completes a key.
    let no_defaults = RecursiveTransform(|schema: &mut Schema| drop(schema.remove("default")));
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.with_transform(no_defaults).into_generator().into_root_schema_for::<T>();
    let keys = schema.ensure_object();
    keys["properties"]["format"] =
        json!({"description": "The version of this file's format.", "const": FORMAT});
    keys.insert("required".into(), [&["format"], required].concat().into());
    keys.insert("title".into(), title.into());
    keys.remove("description");
    schema
}

/// Narrows a struct's schema to `keys`, all optional.
pub(crate) fn only(keys: &[&str]) -> impl FnMut(&mut Schema) {
    |schema| {
        schema.remove("required");
        if let Some(known) = schema.get_mut("properties").and_then(|known| known.as_object_mut()) {
            known.retain(|key, _| keys.contains(&key.as_str()));
        }
    }
}
