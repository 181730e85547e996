import java.math.BigDecimal;
import java.sql.*;
import java.util.Random;

/** Inserts, updates and joins in an in-memory H2 database. SIZE is the number of rows. */
public class Main {
    private static final int ACCOUNTS = 500;

    public static void main(String[] args) {
        Iterations.time(args, size -> {
            try (Connection database = DriverManager.getConnection("jdbc:h2:mem:")) {
                fill(database, size);
                return report(database);
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    private static void fill(Connection database, int size) throws SQLException {
        database.createStatement().execute("""
                create table account(id int primary key, name varchar(20), balance decimal(14, 2));
                create table entry(id int primary key, account int references account, amount decimal(10, 2));
                insert into account select x - 1, 'owner ' || mod(x, 97), 0 from system_range(1, %s)""".formatted(ACCOUNTS));
        database.setAutoCommit(false);
        PreparedStatement insert = database.prepareStatement("insert into entry values(?, ?, ?)");
        PreparedStatement update = database.prepareStatement("update account set balance = balance + ? where id = ?");
        Random random = new Random(1);
        for (int id = 0; id < size; id++) {
            int account = random.nextInt(ACCOUNTS);
            BigDecimal amount = BigDecimal.valueOf(random.nextInt(100_000), 2);
            execute(insert, id, account, amount);
            execute(update, amount, account);
            if (id % 20 == 0) database.commit();
        }
    }

    private static void execute(PreparedStatement statement, Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) statement.setObject(i + 1, values[i]);
        statement.execute();
    }

    private static long report(Connection database) throws SQLException {
        ResultSet rows = database.createStatement().executeQuery(
                "select name, sum(amount), max(balance) from account a join entry e on e.account = a.id group by name order by 2, 1");
        long sum = 0;
        while (rows.next()) sum = 31 * sum + (rows.getString(1) + rows.getString(2) + rows.getString(3)).hashCode();
        return sum;
    }
}
