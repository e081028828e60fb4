package io.toplog.connectors.file.follow;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NamedLogsTest {
    @TempDir
    Path folder;

    @Test
    void readsABackupAgainOnlyIfItIsNamed() throws IOException {
        for (String name : List.of("a.log", "a.log.1", "a.log.bak")) {
            Files.writeString(folder.resolve(name), "a line of " + name + "\n");
        }

        assertThat(NamedLogs.present(List.of(folder + "/a.log")))
                .containsExactlyInAnyOrder(folder + "/a.log", folder + "/a.log.1");
        assertThat(NamedLogs.present(List.of(folder + "/a.log*"))).hasSize(3).contains(folder + "/a.log.bak");
    }
}
