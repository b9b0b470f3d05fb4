// violates: exception
// jars: slf4j-api.jar slf4j-simple.jar

import org.slf4j.Marker;
import org.slf4j.MarkerFactory;

/** Main checks that a marker has references and then takes the first, while a thread removes it. */
public class Slf4jMarkerReferences {
    public static void main(String[] args) throws Exception {
        Marker audit = MarkerFactory.getMarker("AUDIT");
        Marker urgent = MarkerFactory.getMarker("URGENT");
        audit.add(urgent);
        Thread other = new Thread(() -> audit.remove(urgent));
        other.start();
        if (audit.hasReferences()) {
            Marker first = audit.iterator().next();
            assert first.getName().equals("URGENT");
        }
        other.join();
    }
}
