package io.toplog.job.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.toplog.config.Job;
import io.toplog.connectors.file.follow.FileEvents;
import io.toplog.core.StopException;
import io.toplog.core.plan.ListPlan;
import io.toplog.core.plan.Plan;
import io.toplog.operators.KnownLists;
import io.toplog.operators.Resumption;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataInputViewStreamWrapper;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.state.OperatorStateHandle;

/**
 * A checkpoint or savepoint in a folder. What toplog puts into state has checksums of its own; a savepoint that it asks
 * for also gets one over all its files, as Flink's part of them has none.
 */
public final class SavedState {

    private static final String METADATA = "_metadata";
    private static final String CHECKSUM = "_checksum";

    private SavedState() {}

    public static void seal(Path state) throws IOException {
        Path unfinished = Files.writeString(state.resolve(CHECKSUM + ".new"), checksum(state));
        Files.move(unfinished, state.resolve(CHECKSUM), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Refuses state that is damaged, as far as that shows without starting the job. */
    public static void verify(Path state) throws IOException {
        Path sealed = state.resolve(CHECKSUM);
        if (Files.exists(sealed)
                && !Arrays.equals(Files.readAllBytes(sealed), checksum(state).getBytes(UTF_8))) {
            throw damaged(state);
        }
        CheckpointMetadata unused = metadata(state);
    }

    /** Refuses the state of another kind of source, whose counts would go on with the same events read again. */
    public static void requireSource(Path state, Path folder, Job job) throws IOException {
        verify(state);
        // Flink writes the version of its own format, and then that of the source's.
        boolean ofFiles = metadata(state).getOperatorStates().stream()
                .map(OperatorState::getCoordinatorState)
                .anyMatch(saved -> saved != null
                        && saved.getData().length >= 2 * Integer.BYTES
                        && ByteBuffer.wrap(saved.getData()).getInt(Integer.BYTES) == FileEvents.VERSION);
        if (job.hasSource() && ofFiles == job.files().isEmpty()) {
            throw StopException.of(
                    "the state in " + folder + " is of a job that read " + (ofFiles ? "files" : "Kafka")
                            + ": delete that folder, and start once with --replace if the new source has the same events, or with --add if it has other ones");
        }
    }

    private static String checksum(Path state) throws IOException {
        CRC32C checksum = new CRC32C();
        try (Stream<Path> files = Files.list(state)) {
            for (Path file : files.filter(path -> Files.isRegularFile(path)
                            && !String.valueOf(path.getFileName()).startsWith(CHECKSUM))
                    .sorted()
                    .toList()) {
                try (InputStream in = new CheckedInputStream(Files.newInputStream(file), checksum)) {
                    in.transferTo(OutputStream.nullOutputStream());
                }
            }
        }
        return HexFormat.of().toHexDigits((int) checksum.getValue());
    }

    private static CheckpointMetadata metadata(Path state) throws IOException {
        try (DataInputStream in =
                new DataInputStream(new BufferedInputStream(Files.newInputStream(state.resolve(METADATA))))) {
            try {
                return Checkpoints.loadCheckpointMetadata(
                        in, SavedState.class.getClassLoader(), "file:" + state.toAbsolutePath());
            } catch (IOException | RuntimeException e) {
                throw damaged(state);
            }
        }
    }

    private static StopException damaged(Path state) {
        return StopException.of(
                "the state in " + state + " is damaged or cut short: restore it from a backup, or delete that folder"
                        + " to resume from the checkpoint before it, if there is one, or else to start afresh");
    }

    /** What a restart from this state would do to each of the plan's lists, in words. */
    public static List<String> outlook(Path state, Plan plan) throws IOException {
        verify(state);
        KnownLists saved = KnownLists.of(knownLists(state), plan);
        List<String> lines = new ArrayList<>();
        for (ListPlan list : plan.lists().subList(0, plan.job().lists().size())) {
            Map<String, List<String>> fates = list.series().stream()
                    .collect(Collectors.groupingBy(
                            series -> words(saved.resumption(series)),
                            LinkedHashMap::new,
                            Collectors.mapping(series -> series.window().label(), Collectors.toList())));
            fates.forEach((fate, labels) -> lines.add(
                    list.name() + (fates.size() > 1 ? " (" + String.join(", ", labels) + ")" : "") + ": " + fate));
        }
        saved.lists().stream()
                .filter(name -> plan.job().lists().stream()
                        .noneMatch(list -> list.name().equals(name)))
                .forEach(name -> lines.add(name + ": removed; its state is dropped, and its stored results stay"));
        return lines;
    }

    private static String words(Resumption resumption) {
        return switch (resumption) {
            case RESUMES -> "resumes";
            case ADDED -> "added; starts afresh, and the windows that have begun are partial";
            case CHANGED -> "changed; starts afresh, and the windows that have begun are partial";
        };
    }

    /** Every stage saves the same entries, as pairs of strings in operator state. */
    private static Map<String, String> knownLists(Path state) throws IOException {
        List<OperatorStateHandle> handles = metadata(state).getOperatorStates().stream()
                .flatMap(operator -> operator.getStates().stream())
                .flatMap(subtask -> subtask.getManagedOperatorState().stream())
                .toList();
        Map<String, String> saved = new TreeMap<>();
        for (OperatorStateHandle handle : handles) {
            OperatorStateHandle.StateMetaInfo lists =
                    handle.getStateNameToPartitionOffsets().get(KnownLists.STATE);
            for (long offset : lists == null ? new long[0] : lists.getOffsets()) {
                try (FSDataInputStream in = handle.openInputStream()) {
                    in.seek(offset);
                    DataInputView entry = new DataInputViewStreamWrapper(in);
                    saved.put(
                            StringSerializer.INSTANCE.deserialize(entry), StringSerializer.INSTANCE.deserialize(entry));
                }
            }
        }
        return saved;
    }
}
