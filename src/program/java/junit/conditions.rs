//! The annotations by which JUnit 5 disables a test.

use super::annotations::{Annotation, Annotations, simple};
use super::jupiter::PACKAGE;
use super::{Understood, refused};
use crate::program::java::{FieldRef, Loader};

/// Why a class or a method with these annotations is disabled, if it is.
pub(super) fn excuse(loader: &Loader, annotations: &Annotations) -> Understood<Option<String>> {
    for condition in annotations.iter().filter(|found| found.class.starts_with(PACKAGE)) {
        if disables(loader, condition)? {
            let is_plain = simple(&condition.class) == "Disabled";
            let reason = condition.text(if is_plain { "value" } else { "disabledReason" });
            return Ok(Some(reason.map_or_else(|| condition.title(), str::to_owned)));
        }
    }
    Ok(None)
}

/// basl's machine runs Linux.
fn disables(loader: &Loader, condition: &Annotation) -> Understood<bool> {
    let releases = |element| -> Understood<Vec<i32>> {
        condition.texts(element).map(|name| release(loader, name)).collect()
    };
    let name = simple(&condition.class);
    let (matches, elements) =
        match name.trim_start_matches("Enabled").trim_start_matches("Disabled") {
            "" => return Ok(true),
            "OnOs" => (condition.texts("value").any(|system| system == "LINUX"), &["value"][..]),
            "OnJre" => (releases("value")?.contains(&loader.release), &["value"][..]),
            "ForJreRange" => {
                let range = releases("min")?.pop().unwrap_or(0)
                    ..=releases("max")?.pop().unwrap_or(i32::MAX);
                if range.is_empty() {
                    return Err(refused(format!("an empty range in {}", condition.title())));
                }
                (range.contains(&loader.release), &["min", "max"][..])
            }
            _ => return Ok(false),
        };
    condition.has_only(&[elements, &["disabledReason"]].concat())?;
    if elements.iter().all(|element| condition.values(element).is_empty()) {
        return Err(refused(format!("an empty {}", condition.title())));
    }
    Ok(matches == name.starts_with("Disabled"))
}

/// Of a constant of `JRE`. Versions of JUnit differ on whether a JDK that they lack is `OTHER`.
fn release(loader: &Loader, name: &str) -> Understood<i32> {
    let knows_installed = || {
        let installed = format!("JAVA_{}", loader.release);
        let class = loader.find(&format!("{PACKAGE}api/condition/JRE")).ok().flatten();
        class.is_some_and(|class| FieldRef::all(&class).any(|field| *field.name == *installed))
    };
    match name.strip_prefix("JAVA_").and_then(|number| number.parse().ok()) {
        Some(number) => Ok(number),
        None if name == "OTHER" && knows_installed() => Ok(i32::MAX),
        None => Err(format!("`JRE.{name}` on Java {}", loader.release)),
    }
}
