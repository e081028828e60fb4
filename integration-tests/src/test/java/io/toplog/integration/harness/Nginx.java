package io.toplog.integration.harness;

import io.toplog.core.fixture.Programs;
import io.toplog.sandbox.process.Child;
import io.toplog.sandbox.server.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A real nginx, with all its files in one folder. */
public final class Nginx {

    private Nginx() {}

    /** Returns once it listens on the port, which {@code http}, the content of that block, must name. */
    public static Child start(Path folder, int port, String http) throws IOException {
        return start(folder, port, "master_process off;", http);
    }

    /** The same as a server runs it: with a master process, which reloads on SIGHUP. */
    public static Child startWithWorker(Path folder, int port, String http) throws IOException {
        return start(folder, port, "user " + System.getProperty("user.name") + ";", http);
    }

    private static Child start(Path folder, int port, String processes, String http) throws IOException {
        Files.writeString(folder.resolve("nginx.conf"), """
                daemon off;
                %s
                pid nginx.pid;
                events {}
                http {
                  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
                  uwsgi_temp_path temp; scgi_temp_path temp;
                  %s
                }
                """.formatted(processes, http));
        ProcessBuilder command =
                new ProcessBuilder(Programs.need("nginx"), "-p", folder + "/", "-c", "nginx.conf", "-e", "stderr");
        Child server = Child.start("nginx", command, folder.resolve("nginx.out"));
        server.await("listen", () -> Ports.accepts(port));
        return server;
    }
}
