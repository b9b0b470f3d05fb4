import java.util.Random;

/** Holds: the least key of a search tree lies in the range from which all keys were taken. */
public class TreeKeysInRange {
    static class Node {
        int key;
        Node left;
        Node right;

        Node(int key) {
            this.key = key;
        }
    }

    static Node insert(Node node, int key) {
        if (node == null) {
            return new Node(key);
        }
        if (key < node.key) {
            node.left = insert(node.left, key);
        } else if (key > node.key) {
            node.right = insert(node.right, key);
        }
        return node;
    }

    public static void main(String[] args) {
        Random random = new Random();
        Node root = new Node(500000);
        while (random.nextBoolean()) {
            root = insert(root, 1 + random.nextInt(1000000));
        }
        Node least = root;
        while (least.left != null) {
            least = least.left;
        }
        assert least.key >= 1 && least.key <= 1000000;
    }
}
