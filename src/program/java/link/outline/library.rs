//! What is trusted of the library's classes. Any other call may keep, call and give back anything.

use crate::program::java::descriptor::{OBJECT, class_of, package, split};
use crate::program::java::symbols::Member;

/// A field of `System`.
pub(super) struct StandardStream {
    name: &'static str,
    setter: &'static str,
    declared: &'static str,
    /// Of the object that it holds at first.
    pub class: &'static str,
}

impl StandardStream {
    const fn output(name: &'static str, setter: &'static str) -> Self {
        Self { name, setter, declared: "Ljava/io/PrintStream;", class: "java/io/PrintStream" }
    }

    pub fn field(&self) -> Member {
        Member::new("java/lang/System", self.name, self.declared)
    }
}

pub(super) static STANDARD_STREAMS: [StandardStream; 3] = [
    StandardStream {
        name: "in",
        setter: "setIn",
        declared: "Ljava/io/InputStream;",
        class: "java/io/BufferedInputStream",
    },
    StandardStream::output("out", "setOut"),
    StandardStream::output("err", "setErr"),
];

/// They pass their calls on to the stream that they are made of, and close it when they are closed.
const WRAPPERS: &str = "BufferedInputStream BufferedOutputStream BufferedReader BufferedWriter \
    DataInputStream DataOutputStream InputStreamReader LineNumberReader OutputStreamWriter \
    PrintStream PrintWriter PushbackInputStream PushbackReader java/util/Formatter java/util/Scanner";
const STREAMS: &str = "InputStream OutputStream Reader Writer java/lang/Readable";
const SOURCES: &str = "ByteArrayInputStream ByteArrayOutputStream CharArrayReader CharArrayWriter \
    FileInputStream FileOutputStream FileReader FileWriter RandomAccessFile StringReader StringWriter \
    java/nio/channels/FileChannel java/nio/channels/SeekableByteChannel java/util/jar/JarFile \
    java/util/zip/ZipFile";

/// A class of `java.io` is listed without its package.
fn is_among(class: &str, all: &str) -> bool {
    let name = class.strip_prefix("java/io/").unwrap_or(class);
    class.contains('/') && all.split(' ').any(|listed| listed == name)
}

/// Whether the library's new objects of this class are *confined*: they hand themselves to nothing else.
pub(super) fn is_confined(class: &str) -> bool {
    [WRAPPERS, STREAMS, SOURCES].iter().any(|classes| is_among(class, classes))
        || matches!(class, "java/util/Iterator" | "java/util/ListIterator")
        || class == "java/util/concurrent/locks/ReentrantLock"
}

/// Whether this constructor wraps its first argument.
pub(super) fn wraps(constructor: &Member) -> bool {
    let (parameters, _) = split(&constructor.descriptor);
    is_among(&constructor.class, WRAPPERS)
        && parameters.first().is_some_and(|parameter| is_among(class_of(parameter), STREAMS))
}

/// Whether the method of a confined object gives that object.
pub(super) fn gives_receiver(method: &Member) -> bool {
    ["append", "printf", "format", "useDelimiter", "useLocale", "useRadix"].contains(&&*method.name)
}

/// Whether what the method of a confined object gives has no hold on that object.
pub(super) fn lets_go(method: &Member) -> bool {
    let (_, result) = split(&method.descriptor);
    !result.starts_with('L')
        || result == "Ljava/lang/String;"
        || matches!(&*method.name, "next" | "previous" | "newCondition")
        || gives_receiver(method)
}

/// Whether it neither keeps nor calls what it is given, whoever declares it.
pub(super) fn is_idle(Member { class, name, .. }: &Member) -> bool {
    &**class == OBJECT && matches!(&**name, "<init>" | "getClass" | "wait" | "notify" | "notifyAll")
}

pub(super) fn is_null_check(Member { class, name, descriptor }: &Member) -> bool {
    (&**class, &**name) == ("java/util/Objects", "requireNonNull")
        && !descriptor.contains("Supplier")
}

pub(super) fn exits(Member { class, name, .. }: &Member) -> bool {
    matches!(&**class, "java/lang/System" | "java/lang/Runtime")
        && matches!(&**name, "exit" | "halt")
}

/// The field of `System` that a method sets.
pub(super) fn redirects(Member { class, name, .. }: &Member) -> Option<Member> {
    let stream = STANDARD_STREAMS.iter().find(|stream| *stream.setter == **name)?;
    (&**class == "java/lang/System").then(|| stream.field())
}

/// Whether it may run the program's code, or get at its fields, in ways that its class files do not show.
pub(super) fn is_reflective(Member { class, name, .. }: &Member) -> bool {
    match &**class {
        "java/lang/Class" => matches!(&**name, "forName" | "newInstance"),
        "java/util/ResourceBundle" => &**name == "getBundle",
        "java/lang/reflect/Array" | "java/lang/reflect/Modifier" => false,
        "java/io/ObjectInputStream" | "java/io/ObjectOutputStream" => true,
        "java/io/ObjectInput" | "java/io/ObjectOutput" => true,
        "java/util/ServiceLoader" | "sun/misc/Unsafe" => true,
        _ if class.ends_with("Exception") => false,
        _ => {
            matches!(&**name, "loadClass" | "defineClass")
                || class.ends_with("FieldUpdater")
                || matches!(package(class), "java/lang/reflect" | "java/lang/invoke" | "java/beans")
                || ["java/rmi/", "javax/management/", "javax/naming/", "javax/script/"]
                    .iter()
                    .any(|prefix| class.starts_with(prefix))
        }
    }
}

/// Whether the library gives this method of the program's a way to the confined object that calls it.
pub(super) fn is_given_its_caller(name: &str, descriptor: &str) -> bool {
    name == "formatTo" && descriptor.starts_with("(Ljava/util/Formatter;")
}

/// Whether the JVM may throw this class of errors at any command.
pub(super) fn may_strike_anywhere(class: &str) -> bool {
    let name = class.strip_prefix("java/lang/").unwrap_or_default();
    matches!(name, "StackOverflowError" | "OutOfMemoryError" | "VirtualMachineError")
}
