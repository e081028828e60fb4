package io.toplog.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

final class DashboardServerTest {
    private static final Path USERS = Path.of("users");

    @Test
    void onlyLoopbackIsOpenWithoutALogin() throws UnknownHostException {
        for (String beyond : List.of("0.0.0.0", "::", "192.0.2.1", "2001:db8::1")) {
            assertThatThrownBy(() -> access(beyond, null, false)).hasMessageContainingAll("--users", "--proxy-login");
            assertThat(access(beyond, USERS, false).users()).isEqualTo(USERS);
            assertThat(access(beyond, null, true).users()).isNull();
            assertThat(access(beyond, USERS, true).users()).isEqualTo(USERS);
        }
        assertThat(access("127.0.0.1", null, false).users()).isNull();
        assertThat(access("::1", null, false).users()).isNull();
        assertThat(access("127.0.0.1", USERS, false).users()).isEqualTo(USERS);
    }

    /** Nothing listens. */
    private static DashboardServer.Access access(String address, Path users, boolean proxyLogin)
            throws UnknownHostException {
        return new DashboardServer.Access(
                new InetSocketAddress(InetAddress.getAllByName(address)[0], 0), List.of(), users, proxyLogin, false);
    }
}
