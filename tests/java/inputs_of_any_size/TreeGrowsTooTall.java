import java.util.Random;

/** Violated: inserting the keys 1 to 7 in order makes a search tree seven levels tall. */
public class TreeGrowsTooTall {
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

    static int height(Node node) {
        return node == null ? 0 : 1 + Math.max(height(node.left), height(node.right));
    }

    public static void main(String[] args) {
        Random random = new Random();
        Node root = null;
        while (random.nextBoolean()) {
            root = insert(root, random.nextInt());
        }
        assert height(root) <= 6;
    }
}
