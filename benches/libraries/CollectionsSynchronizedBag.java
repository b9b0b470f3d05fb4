// violates: nothing
// jars: commons-collections4.jar

import org.apache.commons.collections4.Bag;
import org.apache.commons.collections4.BagUtils;
import org.apache.commons.collections4.bag.HashBag;

/** Two threads count the same word in a synchronized bag. */
public class CollectionsSynchronizedBag {
    public static void main(String[] args) throws Exception {
        Bag<String> words = BagUtils.synchronizedBag(new HashBag<>());
        Thread other = new Thread(() -> words.add("apple", 2));
        other.start();
        words.add("apple");
        other.join();
        assert words.getCount("apple") == 3;
        assert words.uniqueSet().size() == 1;
    }
}
