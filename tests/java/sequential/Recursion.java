/** Direct, mutual and deep recursion, over numbers and over the heap. */
public class Recursion {
    static final class Tree {
        final int key;
        Tree left;
        Tree right;

        Tree(int key) {
            this.key = key;
        }
    }

    static Tree insert(Tree tree, int key) {
        if (tree == null) {
            return new Tree(key);
        }
        if (key < tree.key) {
            tree.left = insert(tree.left, key);
        } else {
            tree.right = insert(tree.right, key);
        }
        return tree;
    }

    static String draw(Tree tree) {
        return tree == null ? "." : "(" + draw(tree.left) + tree.key + draw(tree.right) + ")";
    }

    static long fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static int ackermann(int m, int n) {
        return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
    }

    static boolean isEven(int n) {
        return n == 0 || isOdd(n - 1);
    }

    static boolean isOdd(int n) {
        return n != 0 && isEven(n - 1);
    }

    static int queens(int size, int row, int columns, int rising, int falling) {
        int ways = row == size ? 1 : 0;
        for (int bit = 1; row < size && bit < 1 << size; bit <<= 1) {
            if (((columns | rising | falling) & bit) == 0) {
                ways += queens(
                        size, row + 1, columns | bit, (rising | bit) << 1, (falling | bit) >> 1);
            }
        }
        return ways;
    }

    public static void main(String[] args) {
        Tree tree = null;
        for (int i = 0; i < 20; i++) {
            tree = insert(tree, (i * 7 + 9) % 20);
        }
        show(draw(tree), fibonacci(16), ackermann(2, 3), isEven(501), queens(6, 0, 0, 0, 0));
    }

    static void show(Object... values) {
        for (Object value : values) {
            System.out.print(value + " | ");
        }
        System.out.println();
    }
}
