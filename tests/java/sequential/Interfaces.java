/** Default, private and static methods of interfaces, and diamonds. */
public class Interfaces {
    interface Top {
        default String name() {
            return "top" + secret();
        }

        private String secret() {
            return "-" + helper();
        }

        static String helper() {
            return "helper";
        }
    }

    interface Left extends Top {
        @Override
        default String name() {
            return "left/" + Top.super.name();
        }
    }

    interface Right extends Top {}

    interface Other {
        default String name() {
            return "other";
        }
    }

    interface Again extends Left {
        @Override
        String name();
    }

    static class Diamond implements Right, Left, Top {}

    static class Both implements Left, Other {
        @Override
        public String name() {
            return Left.super.name() + "+" + Other.super.name();
        }
    }

    static class Plain {
        public String name() {
            return "class";
        }
    }

    static class ClassWins extends Plain implements Left {}

    static class OnlyRight implements Right {}

    static class Later extends OnlyRight implements Left {}

    static class ViaSuper extends Diamond {
        @Override
        public String name() {
            return "via/" + super.name();
        }
    }

    public static void main(String[] args) {
        Again lambda = () -> "lambda";
        Top[] all = {
            new Diamond(), new Both(), new ClassWins(), new OnlyRight(), new Later(),
            new ViaSuper(), lambda, new Right() {},
        };
        for (Top top : all) {
            show(top.name(), top instanceof Left, top instanceof Right, top instanceof Other,
                    top.equals(lambda));
        }
        show(Top.helper(), new Diamond().name(), ((Other) all[1]).name());
    }

    static void show(Object... values) {
        for (Object value : values) {
            System.out.print(value + " | ");
        }
        System.out.println();
    }
}
