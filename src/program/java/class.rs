//! A class as the extractor needs it, read from a class file or made up for a lambda.

use std::rc::Rc;

use cafebabe::attributes::AttributeData::{self, BootstrapMethods, InnerClasses, Module};
use cafebabe::attributes::{BootstrapMethodEntry, CodeData, InnerClassEntry, ModuleData};
use cafebabe::constant_pool::LiteralConstant;

use super::class_file::{ClassFile, Declarations, Part};
use super::descriptor::OBJECT;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::program::bir;

pub(super) type Name = Rc<str>;

const MAGIC: [u8; 4] = [0xCA, 0xFE, 0xBA, 0xBE];
/// A class file's version is its Java's release and this.
const VERSION_OFFSET: u16 = 44;
const NEWEST_RELEASE: u16 = 25;
/// The minor version, which follows the magic number.
const PREVIEW_VERSION: [u8; 2] = [0xFF, 0xFF];

/// Ends the name of a JDK class of which a model keeps some methods.
pub(super) const KEPT: &str = "$Kept";

/// The access flags of a class or a member.
#[derive(Clone, Copy, Default)]
pub(super) struct Flags(pub u16);

impl Flags {
    pub const PUBLIC: u16 = 0x1;
    pub const PRIVATE: u16 = 0x2;
    pub const PROTECTED: u16 = 0x4;
    pub const STATIC: u16 = 0x8;
    pub const FINAL: u16 = 0x10;
    pub const SYNCHRONIZED: u16 = 0x20;
    pub const VOLATILE: u16 = 0x40;
    pub const BRIDGE: u16 = 0x40;
    pub const NATIVE: u16 = 0x100;
    pub const INTERFACE: u16 = 0x200;
    pub const ABSTRACT: u16 = 0x400;
    pub const SYNTHETIC: u16 = 0x1000;
    pub const ENUM: u16 = 0x4000;

    pub fn has(self, any: u16) -> bool {
        self.0 & any != 0
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    User,
    Model,
    Jdk,
}

pub(super) struct Class {
    pub name: Name,
    pub origin: Origin,
    pub flags: Flags,
    pub superclass: Option<Name>,
    pub interfaces: Vec<Name>,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
    /// The file that it was read from.
    pub location: String,
    /// For the user's code, the source that its lines are in.
    pub source: Option<String>,
    /// Whether it is from a jar on the class path, and so is linked only as far as it is run.
    pub is_library: bool,
    /// How a trace shows the objects of a made class.
    pub label: Option<String>,
    file: Option<ClassFile>,
}

#[derive(Clone)]
pub(super) struct Field {
    pub name: Name,
    pub descriptor: Name,
    pub flags: Flags,
}

pub(super) struct Method {
    pub name: Name,
    pub descriptor: Name,
    pub flags: Flags,
    /// The IR of a method that is in no class file.
    pub made: Option<bir::Code>,
}

impl Method {
    /// Old compilers did not flag a static initialiser as static.
    pub fn is_static(&self) -> bool {
        self.flags.has(Flags::STATIC) || &*self.name == "<clinit>"
    }

    /// Whether it has neither a receiver nor a parameter.
    pub fn takes_nothing(&self) -> bool {
        self.flags.has(Flags::STATIC) && self.descriptor.starts_with("()")
    }
}

/// A local as the debugging information has it.
pub(super) struct LocalVariable {
    pub name: String,
    pub descriptor: String,
    pub is_in_scope: bool,
}

pub(super) fn damaged(location: &str, cause: &str) -> Diagnostic {
    Diagnostic::new(Code::Damaged, format!("`{location}` is damaged: {cause}"))
        .about(location.as_ref())
        .help("compile or copy it again")
}

fn version(bytes: &[u8]) -> Option<u16> {
    bytes.first_chunk::<8>().map(|&[.., high, low]| u16::from_be_bytes([high, low]))
}

fn check_version(bytes: &[u8], location: &str) -> Result<(), Diagnostic> {
    let Some(version) = version(bytes) else {
        return Err(damaged(location, "it ends before a class file's header does"));
    };
    if !bytes.starts_with(&MAGIC) {
        return Err(damaged(location, "it does not begin as a class file does"));
    }
    if (VERSION_OFFSET + 1..=VERSION_OFFSET + NEWEST_RELEASE).contains(&version) {
        return Ok(());
    }
    let newest = VERSION_OFFSET + NEWEST_RELEASE;
    let message = format!("`{location}` has the class-file version {version}, which is not known");
    Err(Diagnostic::new(Code::UnknownVersion, message)
        .about(location.as_ref())
        .note(format!("the newest known is {newest}, of Java {NEWEST_RELEASE}"))
        .help("compile it with `javac -g --release 17`"))
}

impl Class {
    pub fn parse(bytes: Vec<u8>, origin: Origin, location: String) -> Result<Self, Diagnostic> {
        if origin == Origin::User {
            check_version(&bytes, &location)?;
        }
        let parsed = ClassFile::new(bytes, origin != Origin::User);
        let (file, declarations) = parsed.map_err(|cause| damaged(&location, &cause))?;
        let Declarations { name, flags, superclass, interfaces, fields, methods } = declarations;
        Ok(Self {
            name,
            origin,
            flags,
            superclass,
            interfaces,
            fields,
            methods,
            location,
            source: None,
            is_library: false,
            label: None,
            file: Some(file),
        })
    }

    /// An empty class that stands in for a part of `host`'s code.
    pub fn made(name: Name, host: &Self) -> Self {
        Self {
            name,
            origin: host.origin,
            flags: Flags(Flags::FINAL),
            superclass: Some(OBJECT.into()),
            interfaces: Vec::new(),
            fields: Vec::new(),
            methods: Vec::new(),
            location: host.location.clone(),
            source: None,
            is_library: host.is_library,
            label: None,
            file: None,
        }
    }

    /// The name by which the program knows it.
    pub fn real_name(&self) -> &str {
        self.name.strip_suffix(KEPT).unwrap_or(&self.name)
    }

    pub fn is_interface(&self) -> bool {
        self.flags.has(Flags::INTERFACE)
    }

    /// Whether it is the program's own, and not a library's or the JDK's.
    pub fn is_programs(&self) -> bool {
        self.origin == Origin::User && !self.is_library
    }

    /// The class file, unless it is a made class.
    pub fn bytes(&self) -> Option<&[u8]> {
        self.file.as_ref().map(|file| &file.bytes[..])
    }

    /// The release of Java that it was compiled for.
    pub fn release(&self) -> Option<i32> {
        Some(i32::from(version(self.bytes()?)?) - i32::from(VERSION_OFFSET))
    }

    pub fn uses_previews(&self) -> bool {
        self.bytes().is_some_and(|bytes| bytes[MAGIC.len()..].starts_with(&PREVIEW_VERSION))
    }

    fn module(&self) -> Option<&ModuleData<'_>> {
        let Module(module) = self.attribute(Part::File, "Module")? else { return None };
        Some(module)
    }

    /// In a module's description: the classes that provide a service.
    pub fn providers(&self, service: &str) -> Vec<String> {
        let provided = self.module().into_iter().flat_map(|module| &module.provides);
        let wanted = provided.filter(|entry| entry.service_interface_name == service);
        wanted.flat_map(|entry| &entry.provides_with).map(ToString::to_string).collect()
    }

    /// In a module's description: whether every module may use a package.
    pub fn exports(&self, package: &str) -> bool {
        let mut exported = self.module().into_iter().flat_map(|module| &module.exports);
        exported.any(|entry| entry.package_name == package && entry.exports_to.is_empty())
    }

    /// Whether a method asks which class has called it.
    pub fn is_caller_sensitive(&self, method: usize) -> bool {
        let annotation = |file: &ClassFile| {
            file.annotation(Part::Method(method), "jdk/internal/reflect/", "CallerSensitive")
        };
        self.file.as_ref().and_then(annotation).is_some()
    }

    pub fn method(&self, name: &str, descriptor: &str) -> Option<usize> {
        let fits = |method: &Method| *method.name == *name && *method.descriptor == *descriptor;
        self.methods.iter().position(fits)
    }

    pub fn attribute(&self, part: Part, name: &str) -> Option<&AttributeData<'_>> {
        self.file.as_ref()?.parsed(part, name)
    }

    /// The path of its source below the root of the packages.
    pub fn source_name(&self) -> String {
        let (package, unqualified) =
            self.name.split_at(self.name.rfind('/').map_or(0, |at| at + 1));
        match self.attribute(Part::Class, "SourceFile") {
            Some(AttributeData::SourceFile(name)) if !name.contains(['/', '\\']) => {
                format!("{package}{name}")
            }
            _ => format!("{package}{}.java", unqualified.split('$').next().unwrap_or(unqualified)),
        }
    }

    /// How it was declared, if it is nested.
    fn as_inner(&self) -> Option<&InnerClassEntry<'_>> {
        let InnerClasses(all) = self.attribute(Part::Class, "InnerClasses")? else { return None };
        all.iter().find(|inner| *inner.inner_class_info == *self.name)
    }

    /// The classes that are declared as its members.
    pub fn members(&self) -> Vec<&str> {
        let Some(InnerClasses(all)) = self.attribute(Part::Class, "InnerClasses") else {
            return Vec::new();
        };
        let is_member =
            |inner: &&InnerClassEntry| inner.outer_class_info.as_deref() == Some(&self.name);
        all.iter().filter(is_member).map(|inner| &*inner.inner_class_info).collect()
    }

    /// Whether code elsewhere can make one without an outer object.
    pub fn stands_alone(&self) -> bool {
        self.as_inner().is_none_or(|inner| {
            inner.outer_class_info.is_some() && Flags(self.modifiers()).has(Flags::STATIC)
        })
    }

    pub fn simple_name(&self) -> &str {
        let outer = self.name.rsplit('/').next();
        self.as_inner().map_or(outer, |inner| inner.inner_name.as_deref()).unwrap_or_default()
    }

    /// As reflection gives them. The bit of `synchronized` means something else for a class.
    pub fn modifiers(&self) -> u16 {
        self.as_inner()
            .map_or(self.flags.0 & !Flags::SYNCHRONIZED, |inner| inner.access_flags.bits())
    }

    pub fn bootstrap(&self, index: u16) -> Option<&BootstrapMethodEntry<'_>> {
        let data = self.attribute(Part::File, "BootstrapMethods")?;
        if let BootstrapMethods(all) = data { all.get(usize::from(index)) } else { None }
    }

    /// If a literal stands for a dynamic constant, the index of that constant's bootstrap method.
    pub fn dynamic_constant(&self, literal: &LiteralConstant) -> Option<u16> {
        let LiteralConstant::Float(value) = literal else { return None };
        let is_disguised = self.file.as_ref()?.disguised.contains(&value.to_bits());
        is_disguised.then(|| (value.to_bits() >> u16::BITS) as u16)
    }

    /// In bytes.
    pub fn code_length(&self, method: usize) -> Option<usize> {
        self.file.as_ref()?.code_length(method)
    }

    pub fn code(&self, method: usize) -> Option<&CodeData<'_>> {
        let data = self.attribute(Part::Method(method), "Code")?;
        if let AttributeData::Code(code) = data { Some(code) } else { None }
    }

    /// Zero, if it has no lines.
    pub fn first_line(&self, method: usize) -> u32 {
        let attributes = self.code(method).into_iter().flat_map(|code| &code.attributes);
        let lines = attributes.filter_map(|attribute| match &attribute.data {
            AttributeData::LineNumberTable(table) => table.first(),
            _ => None,
        });
        lines.map(|entry| entry.line_number.into()).min().unwrap_or(0)
    }

    /// A method's locals. Those that are in scope where a line begins come first.
    pub fn variables(&self, method: usize, line: u32) -> Vec<LocalVariable> {
        let (mut starts, mut all) = (Vec::new(), Vec::new());
        for attribute in self.code(method).iter().flat_map(|code| &code.attributes) {
            match &attribute.data {
                AttributeData::LocalVariableTable(table) => all.extend(table),
                AttributeData::LineNumberTable(table) => {
                    let entries = table.iter().filter(|entry| u32::from(entry.line_number) == line);
                    starts.extend(entries.map(|entry| entry.start_pc));
                }
                _ => {}
            }
        }
        let start = starts.into_iter().min().unwrap_or(0);
        let described = all.iter().map(|entry| LocalVariable {
            name: entry.name.to_string(),
            descriptor: entry.descriptor.to_string(),
            is_in_scope: start.checked_sub(entry.start_pc).is_some_and(|into| into < entry.length),
        });
        let mut all: Vec<_> = described.collect();
        all.sort_by_key(|variable| !variable.is_in_scope);
        all
    }

    pub fn constant(&self, field: usize) -> Option<&LiteralConstant<'_>> {
        let data = self.attribute(Part::Field(field), "ConstantValue")?;
        if let AttributeData::ConstantValue(value) = data { Some(value) } else { None }
    }

    /// The texts in one of the models' annotations, on a method or else on the class.
    pub fn annotation(&self, method: Option<usize>, name: &str) -> Option<Vec<String>> {
        let file = self.file.as_ref().filter(|_| self.origin == Origin::Model)?;
        file.annotation(method.map_or(Part::Class, Part::Method), "basl/model/", name)
    }
}
