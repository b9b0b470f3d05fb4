// A compact source file, whose main is an instance method without parameters.
final List<String> words = new ArrayList<>(List.of("one"));

void main() {
    words.add("two");
    IO.println(words);
    throw new Error("end");
}
