import { z } from "zod";

const text = (max: number) => z.string().min(1).max(max);
const id = text(255).optional();

const plainText = (max: number) =>
  z.strictObject({ type: z.literal("plain_text"), text: text(max), emoji: z.boolean().optional() });
const mrkdwn = (max: number) =>
  z.strictObject({ type: z.literal("mrkdwn"), text: text(max), verbatim: z.boolean().optional() });
const anyText = (max: number) => z.discriminatedUnion("type", [plainText(max), mrkdwn(max)]);

/** A check that no two items of a list have the same value under `key`. */
const unique =
  (key: "block_id" | "action_id" | "value") =>
  (items: { [name: string]: unknown }[], context: z.RefinementCtx): void => {
    const values = items.map((item) => item[key]);
    values.forEach((value, index) => {
      if (value === undefined || values.indexOf(value) === index) return;
      context.addIssue({ code: "custom", path: [index, key], message: `${key} "${value}" already exists` });
    });
  };

const buttonStyle = z.enum(["primary", "danger"]).optional();

const confirm = z.strictObject({
  title: plainText(100),
  text: anyText(300),
  confirm: plainText(30),
  deny: plainText(30),
  style: buttonStyle,
});

const button = z.strictObject({
  type: z.literal("button"),
  text: plainText(75),
  action_id: id,
  value: text(2000).optional(),
  url: z.url().max(3000).optional(),
  style: buttonStyle,
  confirm: confirm.optional(),
  accessibility_label: text(75).optional(),
});

const imageElement = z
  .strictObject({
    type: z.literal("image"),
    alt_text: text(2000),
    image_url: z.url().max(3000).optional(),
    slack_file: z.strictObject({ id: text(255) }).optional(),
  })
  .refine((image) => !image.image_url !== !image.slack_file, "must have one of image_url and slack_file");

const textInput = z.strictObject({
  type: z.literal("plain_text_input"),
  action_id: id,
  placeholder: plainText(150).optional(),
  initial_value: z.string().max(3000).optional(),
  multiline: z.boolean().optional(),
  min_length: z.int().min(0).max(3000).optional(),
  max_length: z.int().min(1).max(3000).optional(),
  focus_on_load: z.boolean().optional(),
});

const option = <Text extends z.ZodType>(label: Text) =>
  z.strictObject({ text: label, value: text(150), description: label.optional() });

const choices = <Option extends z.ZodType<{ value: string }>>(choice: Option, max: number) => ({
  action_id: id,
  options: z.array(choice).min(1).max(max).superRefine(unique("value")),
  initial_option: choice.optional(),
  focus_on_load: z.boolean().optional(),
});

const radioButtons = z.strictObject({
  type: z.literal("radio_buttons"),
  ...choices(option(anyText(75)), 10),
});

const staticSelect = z.strictObject({
  type: z.literal("static_select"),
  placeholder: plainText(150).optional(),
  ...choices(option(plainText(75)), 100),
});

const inputElement = z
  .discriminatedUnion("type", [textInput, radioButtons, staticSelect])
  .refine((element) => {
    if (element.type === "plain_text_input" || !element.initial_option) return true;
    const initial = JSON.stringify(element.initial_option);
    return element.options.some((choice) => JSON.stringify(choice) === initial);
  }, "initial_option must match one of the options exactly");

const richStyle = z.partialRecord(z.enum(["bold", "italic", "strike", "code"]), z.boolean()).optional();

const richSpan = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("text"), text: z.string().min(1), style: richStyle }),
  z.strictObject({ type: z.literal("link"), url: z.url(), text: z.string().optional(), style: richStyle }),
  z.strictObject({ type: z.literal("user"), user_id: text(255), style: richStyle }),
  z.strictObject({
    type: z.literal("date"),
    timestamp: z.int(),
    format: z.string().min(1),
    fallback: z.string().optional(),
    style: richStyle,
  }),
]);

const richSpans = z.array(richSpan).min(1);
const richSection = z.strictObject({ type: z.literal("rich_text_section"), elements: richSpans });
const border = z.literal([0, 1]).optional();

const richPart = z.discriminatedUnion("type", [
  richSection,
  z.strictObject({ type: z.literal("rich_text_preformatted"), elements: richSpans, border }),
  z.strictObject({ type: z.literal("rich_text_quote"), elements: richSpans, border }),
  z.strictObject({
    type: z.literal("rich_text_list"),
    style: z.enum(["bullet", "ordered"]),
    elements: z.array(richSection).min(1),
    indent: z.int().min(0).max(8).optional(),
    border,
  }),
]);

const block = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.strictObject({ type: z.literal(type), block_id: id, ...shape });

const section = <Accessory extends z.ZodType>(accessory: Accessory) =>
  block("section", {
    text: anyText(3000).optional(),
    fields: z.array(anyText(2000)).min(1).max(10).optional(),
    accessory: accessory.optional(),
    expand: z.boolean().optional(),
  }).refine((value) => "text" in value || "fields" in value, "must have text or fields");

const contextElement = z.discriminatedUnion("type", [plainText(3000), mrkdwn(3000), imageElement]);

const displayBlocks = [
  block("header", { text: plainText(150) }),
  block("context", { elements: z.array(contextElement).min(1).max(10) }),
  block("divider", {}),
  block("rich_text", { elements: z.array(richPart).min(1) }),
  imageElement.safeExtend({ block_id: id, title: plainText(2000).optional() }),
] as const;

const actions = block("actions", {
  elements: z.array(button).min(1).max(25).superRefine(unique("action_id")),
});

const messageBlock = z.discriminatedUnion("type", [
  ...displayBlocks,
  section(z.discriminatedUnion("type", [button, imageElement])),
  actions,
]);

const modalBlock = z.discriminatedUnion("type", [
  ...displayBlocks,
  section(imageElement),
  actions,
  block("input", {
    label: plainText(2000),
    element: inputElement,
    hint: plainText(2000).optional(),
    optional: z.boolean().optional(),
  }),
]);

/** Slack's limits on a message's blocks. Narrower than Slack in one way: inputs belong in modals. */
export const messageBlocks = z.array(messageBlock).max(50).superRefine(unique("block_id"));

/** Slack's limits on a modal. Narrower than Slack in one way: a section's accessory is only a picture. */
export const modalView = z
  .strictObject({
    type: z.literal("modal"),
    title: plainText(24),
    submit: plainText(24).optional(),
    close: plainText(24).optional(),
    blocks: z.array(modalBlock).max(100).superRefine(unique("block_id")),
    private_metadata: z.string().max(3000).optional(),
    callback_id: id,
    clear_on_close: z.boolean().optional(),
    notify_on_close: z.boolean().optional(),
  })
  .refine((view) => view.submit || view.blocks.every(({ type }) => type !== "input"), {
    path: ["submit"],
    message: "must define `submit` to use an input block in modals",
  });

/** Slack's limits on a Home tab, which takes the same blocks as a message. */
export const homeView = z.strictObject({
  type: z.literal("home"),
  blocks: z.array(messageBlock).max(100).superRefine(unique("block_id")),
  private_metadata: z.string().max(3000).optional(),
  callback_id: id,
});

export type TextObject = z.infer<ReturnType<typeof anyText>>;
export type Confirm = z.infer<typeof confirm>;
export type Button = z.infer<typeof button>;
export type ImageElement = z.infer<typeof imageElement>;
export type RichSpan = z.infer<typeof richSpan>;
export type RichPart = z.infer<typeof richPart>;
export type MessageBlock = z.infer<typeof messageBlock>;
export type ModalBlock = z.infer<typeof modalBlock>;
export type InputBlock = Extract<ModalBlock, { type: "input" }>;
export type HomeView = z.infer<typeof homeView>;
export type ModalView = z.infer<typeof modalView>;
