package io.toplog.history.input;

import io.toplog.config.list.ListSpec;
import io.toplog.core.StopException;
import io.toplog.core.time.Interval;
import io.toplog.core.time.Spans;
import io.toplog.history.store.ImportRecord;
import io.toplog.history.store.Ledger;
import io.toplog.history.store.NoteJson;
import io.toplog.history.store.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The lines of some inputs that some lists have yet to count. Those lists lack the same ones. */
public final class NewLines {
    private static final int SAMPLED_IN_A_RUN = 1 << 20;
    private static final int SAMPLED_IN_A_FILE = 1 << 16;
    private static final int REMEMBERED_OF_A_RUN = 1 << 14;
    private static final int FEWEST_OF_A_FILE = 8;

    /** Some lines of an input, from the offset of the first up to that behind the last. */
    public record Piece(LogFile file, Interval bytes) {}

    private final Storage storage;
    private final Ledger ledger;
    private final List<ListSpec> lists;
    private final List<String> keys;
    private final List<InputScan> scans = new ArrayList<>();
    private final Set<Long> redone = new TreeSet<>();
    private final List<KnownFiles> consulted = new ArrayList<>();

    /** Of a known input that only some of the lists have counted, those lists. */
    private Set<String> apart = Set.of();

    private boolean anyUnknown;

    private NewLines(Storage storage, Ledger ledger, List<ListSpec> lists) {
        this.storage = storage;
        this.ledger = ledger;
        this.lists = lists;
        keys = lists.stream().map(Ledger::key).toList();
    }

    /** One for each group of lists. An input of which it cannot be told what is new is refused. */
    public static List<NewLines> find(
            Storage storage, Ledger ledger, List<ListSpec> lists, List<? extends LogFile> files, Overlap overlap)
            throws IOException, InterruptedException {
        NewLines all = new NewLines(storage, ledger, lists);
        if (all.examine(files, overlap)) {
            return List.of(all);
        }
        List<NewLines> groups = new ArrayList<>();
        for (List<ListSpec> group : lists.stream()
                .collect(Collectors.partitioningBy(list -> all.apart.contains(Ledger.key(list))))
                .values()) {
            groups.addAll(find(storage, ledger, group, files, overlap));
        }
        return groups;
    }

    /** Returns false if the lists have to be looked at apart. */
    private boolean examine(List<? extends LogFile> files, Overlap overlap) throws IOException, InterruptedException {
        for (LogFile file : files) {
            scans.add(new InputScan(
                    file, Math.min(SAMPLED_IN_A_FILE, Math.max(FEWEST_OF_A_FILE, SAMPLED_IN_A_RUN / files.size()))));
        }
        List<KnownFile> former = KnownFile.ofFormerImport(storage, ledger);
        while (scanAll(former, overlap == Overlap.ADD)) {
            anyUnknown |=
                    redone.isEmpty() && scans.stream().anyMatch(scan -> scan.found.isEmpty() && scan.lines.hasAny());
            Set<KnownFile> whole = new HashSet<>();
            Map<Long, InputScan> again = new TreeMap<>();
            for (InputScan scan : scans) {
                for (WholeFiles.Found part : scan.found) {
                    long imported = part.file().imported();
                    boolean isWhole = part.line() + part.file().print().lines() <= scan.print.lines();
                    if (isWhole) {
                        whole.add(part.file());
                    }
                    boolean isWanted = overlap == Overlap.REPLACE
                            ? isWhole || part.file().counted().overlaps(new Interval(0, scan.print.lines()))
                            : part.completed() && imported != ledger.formerImport;
                    if (imported != 0 && isWanted) {
                        again.put(imported, scan);
                    }
                }
            }
            if (again.isEmpty()) {
                refuseCopies(overlap);
                return true;
            }
            List<Storage.TaggedNote> notes = storage.findTagged(
                    again.keySet().stream().map(ImportRecord::tag).toList(), false);
            Stream<KnownFile> theirs = notes.stream()
                    .filter(note -> note.name().startsWith(KnownFile.NOTE))
                    .map(KnownFile::of);
            for (KnownFile file :
                    Stream.concat(theirs, former.stream()).filter(this::applies).toList()) {
                if (again.containsKey(file.imported()) && !whole.contains(file)) {
                    throw refusal(
                            again.get(file.imported()),
                            overlap == Overlap.REPLACE
                                    ? "is a part of %s, which has more lines than you have named"
                                    : "has a line that was half written when %s counted it",
                            file,
                            "");
                }
            }
            redone.addAll(again.keySet());
        }
        return false;
    }

    private boolean scanAll(List<KnownFile> former, boolean other) throws IOException, InterruptedException {
        KnownFiles known = new KnownFiles(storage, former, this::applies);
        consulted.add(known);
        known.loadStarts(scans.stream().flatMapToLong(InputScan::anchors));
        do {
            known.forgetRun();
            for (InputScan scan : apart.isEmpty() ? scans : List.<InputScan>of()) {
                scan.examine(known, other);
                if (scan.lines.hasAny() && scans.size() > 1) {
                    known.add(scan.asKnown(0, keys, 0), scan.sample);
                }
            }
        } while (apart.isEmpty() && known.loadSamples(scans.stream().flatMapToLong(scan -> scan.sample.hashes())));
        return apart.isEmpty();
    }

    private boolean applies(KnownFile file) {
        Set<String> counting = keys.stream()
                .filter(key -> file.lists().contains(key)
                        && ledger.counts(file.imported(), key)
                        && !redone.contains(file.imported()))
                .collect(Collectors.toSet());
        apart = counting.isEmpty() || counting.size() == keys.size() ? apart : counting;
        return !counting.isEmpty();
    }

    private void refuseCopies(Overlap overlap) throws InterruptedException {
        for (InputScan scan : scans) {
            KnownFile original = scan.original;
            if (original != null && (!scan.clear || (overlap == Overlap.REPLACE && original.imported() != 0))) {
                throw refusal(
                        scan,
                        "has some of the lines of %s, and toplog cannot tell which of the others are new",
                        original,
                        overlap == Overlap.REFUSE ? ", or give --add if these are other events" : "");
            }
        }
    }

    private StopException refusal(InputScan scan, String predicate, KnownFile original, String otherWay)
            throws InterruptedException {
        Optional<ImportRecord> made = ImportRecord.of(storage, ledger, List.of(original.imported())).stream()
                .findAny();
        String name = made.map(ImportRecord::describe)
                .orElseGet(() -> scans.stream()
                        .filter(other -> other.print.equals(original.print()))
                        .map(other -> other.file.name())
                        .findFirst()
                        .orElse("an earlier import"));
        return StopException.of("nothing was stored: " + scan.file.name() + " " + predicate.replace("%s", name) + "; "
                + made.map(ImportRecord::undoAdvice).orElse("leave one of them out") + otherWay);
    }

    public List<ListSpec> lists() {
        return lists;
    }

    public List<Piece> pieces() {
        return scans.stream()
                .flatMap(scan -> scan.offsets.stream().map(bytes -> new Piece(scan.file, bytes)))
                .toList();
    }

    /** The imports whose lines are all among these, and which are to be taken back. */
    public Set<Long> redone() {
        return redone;
    }

    /** The imports that have the other lines of the inputs with new ones. */
    public Set<Long> continued() {
        return scans.stream()
                .filter(scan -> scan.lines.hasAny())
                .flatMap(scan -> scan.found.stream())
                .map(part -> part.file().imported())
                .collect(Collectors.toSet());
    }

    /** Whether some input has nothing to do with any import. */
    public boolean hasUnknownInput() {
        return anyUnknown;
    }

    public Stream<LogFile> emptyFiles() {
        return scans.stream().filter(scan -> scan.print.lines() == 0).map(scan -> scan.file);
    }

    /** Whether the imports that were completed or taken back since have nothing to do with these inputs. */
    public boolean holdUnder(Ledger now) throws InterruptedException {
        for (KnownFiles known : consulted) {
            if (now.lastImport != ledger.lastImport && !known.isCurrent(ledger, now)) {
                return false;
            }
        }
        return true;
    }

    /** The time that inputs cover whose new lines have these {@code times}. One that has grown goes on where it had ended. */
    public Spans covered(Map<LogFile, Spans> times, long unit) {
        return Spans.of(scans.stream()
                .filter(scan -> times.containsKey(scan.file))
                .flatMap(scan -> {
                    Spans own = times.getOrDefault(scan.file, Spans.NONE);
                    Spans last = Spans.of(new Interval(Math.max(0, scan.grownFrom() - 1), scan.grownFrom()));
                    return own
                            .plus(last)
                            .bridged()
                            .widenedTo(unit)
                            .minus(last.widenedTo(unit))
                            .plus(own.widenedTo(unit))
                            .parts()
                            .stream();
                }));
    }

    /** The time of the imports whose lines lie between new ones. A silence there is theirs to vouch for. */
    public Spans timeBetween() throws InterruptedException {
        Set<Long> imports = scans.stream()
                .filter(scan -> scan.offsets.size() > 1)
                .flatMap(scan -> scan.found.stream())
                .map(part -> part.file().imported())
                .collect(Collectors.toSet());
        return imports.isEmpty()
                ? Spans.NONE
                : Spans.of(ImportRecord.of(storage, ledger, imports).stream()
                        .flatMap(made -> made.within(lists).seen().parts().stream()));
    }

    /** What to remember of the inputs whose new lines have these {@code times}. */
    public Stream<Storage.TaggedNote> notes(long id, Map<LogFile, Spans> times) {
        long all = scans.stream().mapToLong(scan -> scan.lines.length()).sum();
        return IntStream.range(0, scans.size())
                .filter(index -> times.containsKey(scans.get(index).file))
                .mapToObj(index -> {
                    InputScan scan = scans.get(index);
                    scan.sample.keep((int) Math.max(FEWEST_OF_A_FILE, scan.lines.length() * REMEMBERED_OF_A_RUN / all));
                    KnownFile known = scan.asKnown(
                            id,
                            keys,
                            Math.max(
                                    scan.grownFrom(),
                                    times.getOrDefault(scan.file, Spans.NONE)
                                            .hull()
                                            .end()));
                    return new Storage.TaggedNote(
                            KnownFile.NOTE + id + "-" + lists.get(0).name() + "-" + index,
                            NoteJson.write(known),
                            Stream.concat(
                                            Stream.of(ImportRecord.tag(id), KnownFiles.startTag(known.anchor())),
                                            scan.sample.hashes().distinct().mapToObj(LineSample::tag))
                                    .toList());
                });
    }
}
