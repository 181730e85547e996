public class NoConsole {
    public static void main(String[] args) {
        System.out.println(System.console());
    }
}
