// violates: exception
// jars: commons-collections4.jar

import org.apache.commons.collections4.MultiSet;
import org.apache.commons.collections4.MultiSetUtils;
import org.apache.commons.collections4.multiset.HashMultiSet;

/** Main iterates over a synchronized multiset without holding its lock while a thread adds. */
public class CollectionsIterateUnlocked {
    public static void main(String[] args) throws Exception {
        MultiSet<String> words = MultiSetUtils.synchronizedMultiSet(new HashMultiSet<>());
        words.add("fig", 2);
        Thread other = new Thread(() -> words.add("pear"));
        other.start();
        int letters = 0;
        for (String word : words) {
            letters += word.length();
        }
        other.join();
        assert letters >= 6;
    }
}
