import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Random;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;

/** Indexes random text in memory with Lucene, and searches it. SIZE is the number of documents. */
public class Main {
    public static void main(String[] args) {
        Iterations.time(args, size -> {
            try (Directory directory = new ByteBuffersDirectory()) {
                Random random = new Random(1);
                index(directory, random, size);
                return search(directory, random, size / 4);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** Small numbers are the likeliest, as short words are. */
    private static String word(Random random) {
        return "w" + Integer.toString(random.nextInt(1 + random.nextInt(5000)), 36);
    }

    private static void index(Directory directory, Random random, int documents) throws IOException {
        try (IndexWriter writer = new IndexWriter(directory, new IndexWriterConfig())) {
            for (int i = 0; i < documents; i++) {
                StringBuilder text = new StringBuilder();
                for (int k = 0; k < 60; k++) text.append(word(random)).append(' ');
                Document document = new Document();
                document.add(new TextField("body", text.toString(), Field.Store.YES));
                writer.addDocument(document);
            }
        }
    }

    private static long search(Directory directory, Random random, int queries) throws IOException {
        try (IndexReader reader = DirectoryReader.open(directory)) {
            IndexSearcher searcher = new IndexSearcher(reader);
            long sum = 0;
            for (int i = 0; i < queries; i++) {
                BooleanQuery.Builder query = new BooleanQuery.Builder();
                query.add(new TermQuery(new Term("body", word(random))), BooleanClause.Occur.SHOULD);
                query.add(new TermQuery(new Term("body", word(random))), BooleanClause.Occur.SHOULD);
                query.add(new PhraseQuery(10, "body", word(random), word(random)), BooleanClause.Occur.SHOULD);
                for (ScoreDoc hit : searcher.search(query.build(), 10).scoreDocs) sum += hit.doc;
            }
            return sum;
        }
    }
}
