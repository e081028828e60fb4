package io.toplog.formats;

import io.toplog.config.Job;
import io.toplog.config.list.DerivedField;
import io.toplog.config.settings.AlertRule;
import io.toplog.formats.field.Doubt;
import io.toplog.formats.field.FieldValues;
import io.toplog.formats.field.WantedFields;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps from a ban every value that a stranger may have chosen. The fields that a ban's address is made from lose the
 * values of which a scanner has a {@link Doubt}, unless {@code format.fields} maps such a field to itself.
 */
final class BanGuard {

    private final String[] names;
    private final FieldValues[] guarded;
    private String name = "";
    private @Nullable Doubt doubt;

    /** The key fields by which the job's rules ban. */
    static List<String> addressesOf(Job job) {
        return job.alerting().rules().stream()
                .filter(AlertRule::bans)
                .map(AlertRule::addressField)
                .distinct()
                .toList();
    }

    /** Comes after the fields are wanted, and before their scanner is made. */
    BanGuard(
            List<String> addresses,
            Map<String, DerivedField> derived,
            Map<String, String> renames,
            WantedFields fields) {
        Set<String> inputs = new LinkedHashSet<>();
        for (Deque<String> open = new ArrayDeque<>(addresses); !open.isEmpty(); ) {
            String next = open.remove();
            if (inputs.add(next) && derived.containsKey(next)) {
                open.addAll(derived.get(next).inputs());
            }
        }
        List.copyOf(inputs).forEach(input -> inputs.add(renames.getOrDefault(input, input)));
        names = inputs.stream()
                .filter(input ->
                        !input.equals(renames.get(input)) && fields.get(input).isWanted())
                .toArray(String[]::new);
        guarded = new FieldValues[names.length];
        for (int index = 0; index < names.length; index++) {
            guarded[index] = fields.get(names[index]);
            guarded[index].guard();
        }
    }

    /** Ends the scan of a record, and returns whether it lost a value. */
    boolean withhold() {
        doubt = null;
        for (int index = 0; index < guarded.length; index++) {
            Doubt why = guarded[index].withhold();
            if (why != null) {
                doubt = why;
                name = names[index];
            }
        }
        return doubt != null;
    }

    /** Why the last record lost one. */
    String explanation() {
        return doubt == null ? "" : doubt.explain(name);
    }
}
