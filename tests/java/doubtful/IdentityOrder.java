// unknown: the order of a hash table
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The first of two enum keys can be either. */
public class IdentityOrder {
    enum Side { LEFT, RIGHT }

    public static void main(String[] args) {
        Set<Side> sides = new HashSet<>(List.of(Side.LEFT, Side.RIGHT));
        assert sides.iterator().next() != null;
    }
}
