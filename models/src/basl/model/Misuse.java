package basl.model;

/** What a violation of a typestate shows. */
@Label({"`{text}` is called on {subject}, which is {state}", "{text}"})
final class Misuse {
    private final String text;
    private final Object subject;
    private final String state;

    private Misuse(String text, Object subject, String state) {
        this.text = text;
        this.subject = subject;
        this.state = state;
    }

    static Misuse of(String text, Object subject, String state) {
        return new Misuse(text, subject, state);
    }
}
