package io.toplog.config.read;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.toplog.config.AdHoc;
import io.toplog.config.Job;
import io.toplog.config.JobFileException;
import io.toplog.config.Options;
import io.toplog.config.address.NamedRanges;
import io.toplog.config.tree.Environment;
import io.toplog.config.tree.Grammar;
import io.toplog.config.tree.Node;
import io.toplog.config.tree.YamlText;
import io.toplog.config.tree.YamlTree;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** Reads job files. Whatever is wrong with one is a {@link JobFileException}. */
public final class JobFile {

    private static final Path NO_FILE = Path.of("job");

    private JobFile() {}

    /** Reads YAML or JSON text, whose paths are relative to the working directory. */
    public static Job parse(String text, Options options) {
        Environment environment = new Environment(options.environment());
        Node root = ShortForms.apply(checked(text, "job file", environment), AdHoc.NONE, options);
        return JobReader.read(root, NO_FILE, environment, options, NamedRanges.NONE);
    }

    /** The job that the command line describes, with a job file or without one. */
    public static Job of(@Nullable Path file, AdHoc adHoc, Options options) {
        Environment environment = new Environment(options.environment());
        Node root = tree(file, adHoc, options, environment);
        return JobReader.read(root, Objects.requireNonNullElse(file, NO_FILE), environment, options, NamedRanges.NONE);
    }

    /** The job that a question's options describe. They may name the ranges of the job that is asked. */
    public static Job asking(Job asked, AdHoc adHoc, Options options) {
        Environment environment = new Environment(options.environment());
        return JobReader.read(tree(null, adHoc, options, environment), NO_FILE, environment, options, asked.ranges());
    }

    /** The job file that says the same as {@link #of}'s arguments, without its secrets. */
    public static String spell(@Nullable Path file, AdHoc adHoc, Options options) {
        Environment environment = new Environment(options.environment());
        Node root = tree(file, adHoc, options, environment);
        Job job =
                JobReader.read(root, Objects.requireNonNullElse(file, NO_FILE), environment, options, NamedRanges.NONE);
        return YamlText.of(root, job.secrets());
    }

    /** The JSON Schema of a job file, for editors. It knows each key's shape, but not the rules that span keys. */
    public static String schema() {
        return SchemaText.write();
    }

    private static Node tree(@Nullable Path file, AdHoc adHoc, Options options, Environment environment) {
        Node root = file == null
                ? Node.mapping("command line", Map.of())
                : checked(text(file, cause -> new JobFileException(file + ": " + cause)), file.toString(), environment);
        return ShortForms.apply(root, adHoc, options);
    }

    private static Node checked(String text, String label, Environment environment) {
        Node root = YamlTree.parse(text, label, environment);
        Grammar.JOB.check(root);
        return root;
    }

    /** The text of a job file or of a file that it names. Causes leave out the path, which may be a secret. */
    static String text(Path file, Function<String, JobFileException> failure) {
        return text(file, 2, failure);
    }

    static String text(Path file, int mebibytes, Function<String, JobFileException> failure) {
        int most = mebibytes << 20;
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(most + 1);
            if (bytes.length > most) {
                throw failure.apply("the file is larger than " + mebibytes + " MiB");
            }
            StringWriter text = new StringWriter();
            try (Reader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
                reader.transferTo(text);
            }
            return text.toString();
        } catch (NoSuchFileException e) {
            throw failure.apply("no such file");
        } catch (AccessDeniedException e) {
            throw failure.apply("permission denied");
        } catch (CharacterCodingException e) {
            throw failure.apply("the file is not UTF-8 text");
        } catch (IOException e) {
            throw failure.apply(Files.isDirectory(file) ? "this is a folder, not a file" : "the file cannot be read");
        }
    }

    /** A class of its own, so that reading a job file does not load Jackson. */
    private static final class SchemaText {
        static String write() {
            try {
                return JsonMapper.builder()
                        .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS, SerializationFeature.INDENT_OUTPUT)
                        .build()
                        .writeValueAsString(Grammar.schema());
            } catch (JsonProcessingException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
