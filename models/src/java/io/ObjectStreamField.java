package java.io;

/** Static initialisers in the JDK list these for serialisation, which is not modelled. */
public class ObjectStreamField {
    public ObjectStreamField(String name, Class<?> type) {}
}
