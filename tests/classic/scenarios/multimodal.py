import base64
import json
from pathlib import Path

from PIL import Image

from tests.classic.scenarios.stage import contents, png, raises, shown
from tests.support.server import Raw


def picture_helpers(stage):
    utils = stage.module("agentchat.contrib.img_utils")
    Path("wide one.png").write_bytes(png("red", (2000, 10)))
    stage.files["/b.png"] = Raw(200, png("blue"))
    encoded = utils.get_image_data(f"{stage.address}/b.png")
    uri, own = utils.convert_base64_to_data_uri(encoded), Image.new("RGBA", (2, 2), "lime")
    message = {"role": "user", "content": [{"type": "image_url", "image_url": {"url": own, "detail": "low"}}]}
    return {
        "loaded": [utils.get_pil_image(each) for each in ("wide one.png", "'wide one.png'", encoded, uri)],
        "is the same": utils.get_pil_image(own) is own,
        "decoded": utils._to_pil(encoded),
        "bytes": list(utils.get_image_data("wide one.png", use_b64=False)[:4]),
        "uri": [uri[:22], shown(utils.pil_to_data_uri(own))],
        "kinds": [
            utils.convert_base64_to_data_uri(base64.b64encode(start).decode())[:15]
            for start in (b"GIF89a", b"\xff\xd8\xff", b"RIFF0000WEBP", b"???")
        ],
        "paths": utils.extract_img_paths("See a/b.JPG, http://example.org/c.png and d.txt (or e.gif)."),
        "messages": [shown(utils.message_formatter_pil_to_b64([message, {"content": "x"}])), message],
    }


def prompts_with_tags(stage):
    utils, content_str = stage.module("agentchat.contrib.img_utils"), stage.module("code_utils").content_str
    Path("a.png").write_bytes(png("red"))
    prompt = 'One <img a.png> two <img src="a.png">'
    return {
        "url": utils.gpt4v_formatter(prompt, "url"),
        "pil": utils.gpt4v_formatter(prompt, "pil"),
        "uri": shown(utils.gpt4v_formatter(prompt)),
        "none": [utils.gpt4v_formatter("x"), utils.llava_formatter("x")],
        "llava": [shown(utils.llava_formatter("<img a.png> and <img a.png>", each)) for each in (False, True)],
        "text": [content_str(each) for each in (None, "x", [], utils.gpt4v_formatter(prompt))],
        "slips": [
            raises(TypeError, content_str, {"type": "text"}),
            raises(TypeError, content_str, ["x"]),
            raises(ValueError, content_str, [{"type": "sound"}]),
            raises(AssertionError, utils.gpt4v_formatter, "x", "bmp"),
        ],
    }


def a_picture_keeps_its_detail(stage):
    kind = stage.module("agentchat.contrib.multimodal_conversable_agent").MultimodalConversableAgent
    eye = kind("eye", llm_config=stage.llm("Red."), human_input_mode="NEVER")
    picture = {"type": "image_url", "image_url": {"url": Image.new("RGB", (8, 6), "red"), "detail": "low"}}
    result = stage.agent("user").initiate_chat(eye, message={"content": [picture]}, max_turns=1)
    return stage.sent()[0][1:], result.summary, eye.last_message()


def captions_for_an_agent_that_cannot_see(stage):
    Path("a.png").write_bytes(png("red"))
    kind = stage.module("agentchat.contrib.capabilities.vision_capability").VisionCapability
    blind, other = stage.agent("blind", llm_config=stage.llm("So it is red.")), stage.agent("other")
    kind(stage.llm("A red field.", model="eye"), "Say what it is.").add_to_agent(blind)
    kind(None, custom_caption_func=lambda url, picture, client: f"{url} {picture.size} {client}").add_to_agent(other)
    for agent in (blind, other):
        stage.agent("user").initiate_chat(agent, message="See <img a.png> now", max_turns=1)
    heard = next(iter(other.chat_messages.values()))[0]
    return stage.sent("eye"), stage.sent()[0][1:], heard, raises(AssertionError, kind, None)


def captions_for_a_group(stage):
    Path("a.png").write_bytes(png("red"))
    user, poet = stage.agent("user"), stage.agent("poet")
    chat = stage.autogen.GroupChat([user, poet], [], max_round=2, speaker_selection_method="round_robin")
    manager = stage.autogen.GroupChatManager(chat, llm_config=False)
    capability = stage.module("agentchat.contrib.capabilities.vision_capability").VisionCapability
    capability(stage.llm("A red field.")).add_to_agent(manager)
    user.initiate_chat(manager, message="See <img a.png>")
    return chat.messages, poet.chat_messages[manager]


def generating_pictures(stage):
    images = stage.module("agentchat.contrib.capabilities.generate_images")
    dalle = {"config_list": [{"model": "dall-e-3", "api_key": stage.key}]}
    painter = stage.agent("painter", llm_config=stage.llm("yes", "A lawn", "Yes.", "A lawn", "no", "You are welcome."))
    with stage.autogen.Cache.disk() as cache:
        images.ImageGeneration(images.DalleImageGenerator(dalle, "256x256"), cache=cache).add_to_agent(painter)
        results = [stage.agent("user").initiate_chat(painter, message=each, max_turns=1) for each in "ABC"]
    slips = [
        raises(ValueError, images.DalleImageGenerator, dalle, "large"),
        raises(ValueError, images.DalleImageGenerator, stage.llm()),
    ]
    return [shown(contents(each)) for each in results], stage.others, slips


def a_llava_worker(stage):
    Path("a.png").write_bytes(png("red"))
    llava = stage.module("agentchat.contrib.llava_agent")
    entry = {"model": "llava", "api_key": "None", "base_url": stage.address.replace("127.0.0.1", "localhost")}
    config = {"config_list": [entry], "temperature": 0, "max_new_tokens": 50}
    answer = llava.llava_call("What is <img a.png>?", llm_config=config)
    agent = llava.LLaVAAgent("eye", "Look.", llm_config=config, human_input_mode="NEVER")
    result = stage.agent("user").initiate_chat(agent, message="And <img a.png>?", max_turns=2)
    # 0.2 leaves the speaker's label on a reply.
    replies = json.dumps([answer, contents(result), shown(stage.others)])
    return replies.replace("Assistant: Assistant:", "Assistant:").replace('"Assistant: ', '"')
