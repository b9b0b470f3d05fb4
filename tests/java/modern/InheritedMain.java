/** The main with a parameter comes first, even if it is inherited. */
public class InheritedMain extends Greeter {
    InheritedMain() {
        String greeting = "made before " + "its superclass";
        super(greeting);
    }

    void main() {
        System.out.println("without a parameter");
    }
}

class Greeter {
    private final String greeting;

    Greeter(String greeting) {
        this.greeting = greeting;
    }

    protected void main(String[] args) {
        System.out.println(greeting + " " + args.length);
        throw new Error("end");
    }
}
