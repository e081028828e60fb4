package io.toplog.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.toplog.dashboard.http.HttpListener;
import io.toplog.dashboard.http.HttpReply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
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

    @Test
    void aFreePortStandsInOnlyWhereAnyWillDo() throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket other = new ServerSocket(0, 0, loopback)) {
            InetSocketAddress taken = new InetSocketAddress(loopback, other.getLocalPort());
            assertThatThrownBy(() -> new HttpListener(taken, false, "--port"))
                    .hasMessageContaining("choose another with --port");
            try (HttpListener listener = new HttpListener(taken, true, "--port")) {
                listener.start(exchange -> HttpReply.error(404, "nothing"));
                assertThat(listener.port()).isNotEqualTo(taken.getPort());
            }
        }
    }
}
