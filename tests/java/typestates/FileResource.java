// --check Files

public class FileResource {
    public static void main(String[] args) throws Exception {
        FileResource.class.getResourceAsStream("FileResource.class").read(); // possible
    }
}
