//! The races that are meant, and so are not reported: the JDK's, and those that the user accepts.

use super::source_names::{class_named, field_named, users_class};
use super::{Found, Mistakes, ModelBuilder};
use crate::program::bir::{Command, Gap, Op};
use crate::program::java::descriptor::dotted;
use crate::program::java::{FieldRef, Flags, MethodRef, Origin};
use crate::syntax::ast::Name;

/// The classes that are safe for threads by their contracts, by how their names begin.
const THREAD_SAFE: &[&str] = &[
    "java/io/File",
    "java/lang/Class",
    "java/lang/Enum",
    "java/lang/Module",
    "java/lang/Runtime",
    "java/lang/Thread",
    "java/lang/invoke/",
    "java/lang/ref/",
    "java/lang/reflect/",
    "java/math/",
    "java/net/UR",
    "java/nio/charset/Charset$",
    "java/security/",
    "java/time/",
    "java/util/Currency",
    "java/util/Locale",
    "java/util/ResourceBundle",
    "java/util/Timer",
    "java/util/UUID",
    "java/util/Vector",
    "java/util/concurrent/",
    "java/util/logging/",
    "java/util/regex/Pattern",
    "jdk/internal/access/",
    "jdk/internal/loader/",
    "jdk/internal/logger/",
    "jdk/internal/math/",
    "jdk/internal/reflect/",
    "jdk/internal/vm/",
    "sun/nio/fs/",
    "sun/reflect/",
    "sun/util/calendar/ZoneInfoFile",
    "sun/util/cldr/",
    "sun/util/locale/",
    "sun/util/logging/",
    "sun/util/resources/",
];
/// These are for one thread, whatever their packages allow.
const CONFINED: &[&str] =
    &["LogRecord", "Itr", "Iter", "Iterator", "Traverser", "Spliterator", "Builder"];

/// The JDK's collections cache their views in these.
const CACHED_VIEWS: [&str; 10] = [
    "keySet",
    "values",
    "entrySet",
    "navigableKeySet",
    "descendingMap",
    "descendingMapView",
    "entrySetView",
    "navigableKeySetView",
    "sizeModCount",
    "sequencedEntrySet",
];

/// `toArray` writes to an array of the user's.
pub(super) fn is_trusted(method @ MethodRef { class, .. }: &MethodRef) -> bool {
    class.origin != Origin::User
        && !method.name.starts_with("toArray")
        && THREAD_SAFE.iter().any(|prefix| class.name.starts_with(prefix))
        && !CONFINED.iter().any(|suffix| class.name.ends_with(suffix))
}

/// A static field, or a cache in a class that is not safe for threads, is taken for volatile.
pub(super) fn is_volatile(field @ FieldRef { class, .. }: &FieldRef) -> bool {
    let is_cache = match &*class.name {
        _ if field.flags.has(Flags::STATIC) => true,
        "java/util/TreeMap$NavigableSubMap$EntrySetView" => true,
        "java/nio/charset/Charset" => &*field.name == "aliasSet",
        "java/util/TimeZone" => &*field.name == "zoneId",
        name => name.starts_with("java/util/") && CACHED_VIEWS.contains(&&*field.name),
    };
    field.flags.has(Flags::VOLATILE)
        || class.origin == Origin::Jdk && is_cache && !field.flags.has(Flags::FINAL)
}

/// Makes each of these fields volatile, if the model has it, and has a proof say so.
pub(super) fn accept(builder: &mut ModelBuilder, fields: &[Name], mistakes: &mut Mistakes) {
    for field in fields {
        mistakes.note(accept_on(builder, field), field.span);
    }
}

fn accept_on(builder: &mut ModelBuilder, target: &Name) -> Found {
    let (path, name) = target.text.rsplit_once('.').unwrap_or((&target.text, ""));
    let class = class_named(builder.loader, path, target.span)?;
    let class = class.map_or_else(|| users_class(builder.loader, path, target.span), Ok)?;
    let field = field_named(&mut builder.hierarchy, &class.name, name, target.span)?;
    let is_volatile = match (builder.known_field(&field), builder.known_global(&field)) {
        (Some(id), _) => &mut builder.model[id].is_volatile,
        (_, Some(id)) => &mut builder.model[id].is_volatile,
        (None, None) => return Ok(()),
    };
    if !std::mem::replace(is_volatile, true) {
        let (class, start) = (dotted(&field.class.name), builder.model.start);
        let text =
            format!("the accepted race on `{class}.{name}` does no harm, as if that were volatile");
        let assuming = Command::new(None, Op::Gap(Gap::Assumption, text.into()), &[]);
        builder.model[start].code.prepend(assuming);
    }
    Ok(())
}
