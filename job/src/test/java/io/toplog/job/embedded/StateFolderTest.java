package io.toplog.job.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class StateFolderTest {
    @TempDir
    Path root;

    @Test
    void resumesFromTheNewestCompleteStateAndDeletesOnlyItsOwnLeftovers() throws IOException {
        complete("start-2/job/chk-50");
        complete("start-10/job/chk-9");
        Path newest = complete("start-10/job/chk-11");
        Files.createDirectories(root.resolve("start-10/job/chk-12"));
        Files.createDirectories(root.resolve("start-11/job/chk-13"));
        Path foreign = Files.createDirectories(root.resolve("start-here"));

        try (StateFolder folder = StateFolder.lock(root)) {
            StateFolder.StartFolder start = folder.nextStart();

            assertThat(start.resume()).contains(newest);
            assertThat(start.folder()).isEqualTo(root.resolve("start-12"));
        }
        assertThat(root.toFile().list())
                .containsExactlyInAnyOrder(
                        "lock", "start-10", "start-12", foreign.toFile().getName());
    }

    @Test
    void aSavepointIsNewerThanTheCheckpointsOfItsStart() throws IOException {
        complete("start-1/job/chk-7");
        Path savepoint = complete("start-1/savepoint-abc");

        try (StateFolder folder = StateFolder.lock(root)) {
            assertThat(folder.nextStart().resume()).contains(savepoint);
        }
    }

    @Test
    void whatWasResumedFromIsPrivateAndGoesWhenThereIsNewerState() throws IOException {
        Path savepoint = complete("start-1/savepoint-abc");
        Files.setPosixFilePermissions(root.resolve("start-1"), PosixFilePermissions.fromString("rwxr-xr-x"));

        try (StateFolder folder = StateFolder.lock(root)) {
            StateFolder.StartFolder start = folder.nextStart();
            for (String name : List.of("start-1", "start-2")) {
                assertThat(Files.getPosixFilePermissions(root.resolve(name)))
                        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
            }
            Files.createDirectories(root.resolve("start-2/job/chk-8"));
            assertThat(start.deleteOutdated()).isFalse();
            assertThat(savepoint).exists();

            complete("start-2/job/chk-8");
            assertThat(start.deleteOutdated()).isTrue();
        }
        assertThat(root.toFile().list()).containsExactlyInAnyOrder("lock", "start-2");
    }

    @Test
    void servesOneRunAtATime() throws IOException {
        try (StateFolder first = StateFolder.lock(root)) {
            assertThat(first.nextStart().resume()).isEmpty();
            assertThatThrownBy(() -> StateFolder.lock(root)).hasMessageContaining("another run is using the state");
        }
        StateFolder.lock(root).close();
    }

    @Test
    void findsStateAtAnyMomentBesideAJobThatReplacesIt() throws Exception {
        complete("start-1/job/chk-0");
        for (int round = 1; round < 500; round++) {
            int next = round;
            FutureTask<Boolean> job = new FutureTask<>(() -> {
                complete("start-1/job/chk-" + next);
                Files.delete(root.resolve("start-1/job/chk-" + (next - 1) + "/_metadata"));
                return Files.deleteIfExists(root.resolve("start-1/job/chk-" + (next - 1)));
            });
            new Thread(job).start();
            do {
                assertThat(StateFolder.newest(root)).isPresent();
            } while (!job.isDone());
            assertThat(job.get()).isTrue();
        }
    }

    private Path complete(String name) throws IOException {
        Path folder = Files.createDirectories(root.resolve(name));
        Files.createFile(folder.resolve("_metadata"));
        return folder;
    }
}
