package io.toplog.history;

import io.toplog.core.time.Spans;
import io.toplog.history.Journal.Verdict;
import io.toplog.history.StoreAdapter.Flag;
import io.toplog.history.World.ImportShare;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the design says of one {@code run FILES --write}: whether it is accepted, and what it then brings. */
final class ImportForecast {

    /** So many known lines in a row show that an input is not new. */
    private static final int TELLING_RUN = 16;

    private final World world;
    private final List<LogFile> files;
    private final Flag flag;
    private final List<ImportShare> replaced = new ArrayList<>();
    private final List<Function<String, ImportShare>> brought = new ArrayList<>();
    private final List<String> clues = new ArrayList<>();
    private boolean mayRefuse;
    private boolean mustRefuse;
    private boolean unspecified;

    /** {@code remade} are the shares of an import whose last line has become longer in these files. */
    ImportForecast(World world, List<LogFile> files, Flag flag, List<SimulatedList> lists, List<ImportShare> remade) {
        this.world = world;
        this.files = files;
        this.flag = flag;
        replaced.addAll(remade);
        lists.forEach(this::forecast);
        boolean mayHaveExpired = lines().anyMatch(event -> event.time() < world.expiredBefore + World.HOUR);
        boolean dishonest = flag != Flag.ADD
                && files.get(0).relation() != LogFile.Relation.COPY
                && lines().anyMatch(event -> event.time() >= World.TOPIC_START);
        unspecified |= mustRefuse ? mayHaveExpired : dishonest;
    }

    /** The design promises nothing for it, or it would only work if the user lied, so it is not to be tried. */
    boolean isUnspecified() {
        return unspecified;
    }

    Verdict verdict() {
        return mustRefuse ? Verdict.REFUSE : mayRefuse ? Verdict.EITHER : Verdict.ACCEPT;
    }

    /** A refusal has one of these. */
    List<String> clues() {
        return clues;
    }

    void happen(String id) {
        world.imports.removeIf(this::isReplaced);
        brought.forEach(share -> world.imports.add(share.apply(id)));
    }

    private boolean isReplaced(ImportShare share) {
        return replaced.contains(share);
    }

    private Stream<LoggedEvent> lines() {
        return files.stream().flatMap(file -> file.lines().stream());
    }

    private void forecast(SimulatedList list) {
        if (flag == Flag.REPLACE) {
            replace(list);
            if (world.mayCover(world.other, list)
                    .within(blurred(LoggedEvent.watched(lines())))
                    .hasAny()) {
                mayRefuse = true;
                clues.add("several sets");
            }
        }
        List<ImportShare> staying = world.importsOf(list).stream()
                .filter(share -> !isReplaced(share))
                .toList();
        Set<LoggedEvent> known = new HashSet<>();
        staying.forEach(share -> known.addAll(share.events()));
        Set<LoggedEvent> fresh = new HashSet<>();
        List<ImportShare> grownFrom = new ArrayList<>();
        Spans may = Spans.NONE;
        Spans must = Spans.NONE;
        Spans growth = Spans.NONE;
        for (LogFile file : files) {
            List<LoggedEvent> lines = file.lines();
            List<LoggedEvent> added =
                    lines.stream().filter(line -> !known.contains(line)).toList();
            if (added.size() < lines.size() && flag != Flag.REPLACE) {
                recognize(file, lines.stream().filter(known::contains).toList(), staying);
            }
            if (!added.isEmpty()) {
                int first = lines.indexOf(added.get(0));
                int last = lines.indexOf(added.get(added.size() - 1));
                // New lines may be joined up with the known ones before them, of which one may be a stray.
                may = may.plus(LoggedEvent.watched(lines.subList(Math.max(0, first - 2), last + 1).stream()));
                may = may.plus(LoggedEvent.watched(Stream.concat(
                        lines.subList(0, first).stream().max(Comparator.comparingLong(LoggedEvent::time)).stream(),
                        added.stream())));
                must = must.plus(
                        last - first + 1 == added.size()
                                ? LoggedEvent.watched(added.stream())
                                : World.union(added.stream().map(line -> LoggedEvent.watched(Stream.of(line)))));
                for (ImportShare share : staying) {
                    if (first > 0 && share.files().contains(file.with(file.name(), lines.subList(0, first)))) {
                        grownFrom.add(share);
                        growth = growth.plus(LoggedEvent.watched(lines.subList(first - 1, first + 1).stream()));
                    }
                }
            }
            fresh.addAll(added);
            known.addAll(added);
        }
        if (!fresh.isEmpty()) {
            if (flag == Flag.NONE) {
                meetTopics(list, fresh, may);
            }
            List<Spans> time = List.of(may, must, growth);
            brought.add(id ->
                    new ImportShare(id, list, files, flag, fresh, time.get(0), time.get(1), time.get(2), grownFrom));
        }
    }

    /** Some of a file's lines have been counted. */
    private void recognize(LogFile file, List<LoggedEvent> old, List<ImportShare> staying) {
        int at = Collections.indexOfSubList(file.lines(), old);
        List<ImportShare> owners = staying.stream()
                .filter(share -> old.stream().anyMatch(share.events()::contains))
                .toList();
        boolean wholeFile = (at == 0 || (at > 0 && owners.size() == 1))
                && old.size() > 1
                && owners.stream()
                        .flatMap(share -> share.files().stream())
                        .anyMatch(one -> one.lines().equals(old));
        if (wholeFile) {
            return;
        }
        // A few equal lines may be chance, and with --add the user says that they are.
        unspecified |=
                flag == Flag.ADD || (2 * old.size() <= file.lines().size() && (at < 0 || old.size() < TELLING_RUN));
        boolean isTail = owners.stream()
                .flatMap(share -> share.files().stream())
                .anyMatch(one -> old.contains(one.lines().get(one.lines().size() - 1)));
        if (at != 0 || (old.size() < Math.min(TELLING_RUN, file.lines().size()) && !isTail)) {
            mayRefuse = true;
            owners.forEach(share -> clues.add(share.id()));
        }
    }

    private void replace(SimulatedList list) {
        Set<LoggedEvent> named = lines().collect(Collectors.toSet());
        List<ImportShare> touched = world.importsOf(list).stream()
                .filter(share -> !Collections.disjoint(share.events(), named))
                .toList();
        for (ImportShare share : touched) {
            unspecified |= share.flag() == Flag.ADD;
            for (LogFile earlier : share.files()) {
                if (Collections.disjoint(earlier.lines(), named)
                        && !Collections.disjoint(earlier.lines(), share.events())) {
                    mustRefuse = true;
                    // A file whose results have expired is not remembered.
                    unspecified |=
                            earlier.lines().stream().allMatch(line -> line.time() < world.expiredBefore + World.HOUR);
                    clues.add(share.id());
                } else {
                    unspecified |= files.stream().noneMatch(file -> file.beginsWith(earlier))
                            || earlier.lines().size() < 2;
                }
            }
        }
        replaced.addAll(touched);
        for (LogFile file : files) {
            if (touched.stream().allMatch(share -> Collections.disjoint(share.events(), file.lines()))) {
                meetImports(list, file);
            }
        }
    }

    /** A file that replaces nothing, for this list. */
    private void meetImports(SimulatedList list, LogFile file) {
        boolean isNew = world.imports.stream().allMatch(share -> Collections.disjoint(share.events(), file.lines()));
        Spans time = blurred(LoggedEvent.watched(file.lines().stream()));
        for (ImportShare share : world.importsOf(list)) {
            if (!isReplaced(share) && share.mayCover().within(time).hasAny()) {
                mayRefuse = true;
                mustRefuse |= isNew
                        && share.flag() != Flag.ADD
                        && LoggedEvent.watched(file.lines().stream())
                                        .within(share.mustCover())
                                        .length()
                                > 2 * World.MINUTE;
                clues.add(share.id());
            }
        }
    }

    private void meetTopics(SimulatedList list, Set<LoggedEvent> fresh, Spans time) {
        if (world.mayCover(world.main, list)
                .plus(world.mayCover(world.other, list))
                .within(blurred(time))
                .hasAny()) {
            mayRefuse = true;
            clues.add("--add");
            Spans counted = World.union(world.main.reads.stream()
                            .flatMap(read -> read.mustHave.stream())
                            .filter(event -> !event.late())
                            .map(event -> LoggedEvent.watched(Stream.of(event))))
                    .within(world.mustCover(world.main, list))
                    .minus(world.timeOfCopies(list));
            mustRefuse |= fresh.stream().anyMatch(line -> line.isIn(counted));
        }
    }

    /** The windows that hold this time, which are hours where the smaller ones are gone. */
    private Spans blurred(Spans time) {
        return time.widenedTo(time.hull().start() < world.thinnedBefore ? World.HOUR : world.unit());
    }
}
