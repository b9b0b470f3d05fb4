// unknown: a stack trace was taken to be empty
import java.io.PrintWriter;
import java.io.StringWriter;

/** It fails on HotSpot, whose trace has a frame. */
public class WrittenTrace {
    public static void main(String[] args) {
        StringWriter text = new StringWriter();
        new Exception().printStackTrace(new PrintWriter(text));
        assert !text.toString().contains("main");
    }
}
