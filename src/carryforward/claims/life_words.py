"""Words for the parts of a person's life: answer styles, diets and places."""

from carryforward.text.phrases import Phrases

# Each side of a choice about answers.
ANSWER_STYLES = {
    "answer_length": {
        "short": Phrases(
            "short*, brief*, concise, terse, succinct, tight, snappy, to the point, one-liner*, minimal, the gist"
        ),
        "detailed": Phrases(
            "detail*, long*, thorough, in-depth, in depth, verbose, elaborate, essay*, wordy, full*, "
            "more depth, reasoning, step by step"
        ),
    },
    "answer_layout": {"in bullet points": Phrases("bullet*, lists"), "in prose": Phrases("prose, paragraphs")},
}

# "Where do I work?" shares no word with "I'm at Initech now".
EVERYDAY_WORDS = {
    "employer": "work job company employer",
    "role": "work job role title",
    "address": "home live address",
    "city": "home live city",
    "phone": "phone number call",
    "diet": "eat food diet restaurant recipe dinner lunch",
    "intolerances": "eat food diet allergy restaurant recipe dinner lunch",
    "eats": "eat drink food diet restaurant cafe",
    "health": "health medical condition eat diet",
    "partner": "partner family",
    "family": "family kids pet",
}

# What a diet rules out. Of two statements that clash, the later holds.
_MEAT = ("meat", "red meat", "pork", "beef", "chicken")
_FISH = ("fish", "seafood", "shellfish")
NOT_EATEN = {
    "pescatarian": _MEAT,
    "pescetarian": _MEAT,
    "vegetarian": (*_MEAT, *_FISH),
    "vegan": (*_MEAT, *_FISH, "dairy", "milk", "cheese", "egg", "eggs"),
}

# One moves to these, and to tools, in the same words.
PLACES = frozenset(
    name.replace("_", " ")
    for name in """amsterdam athens atlanta auckland austin bangalore bangkok barcelona beijing belfast bengaluru berlin
    birmingham bogota boston brighton brisbane bristol brooklyn brussels budapest buenos_aires cairo calgary cambridge
    cape_town cardiff chennai chicago copenhagen dallas delhi denver dubai dublin edinburgh frankfurt geneva glasgow
    hamburg helsinki hong_kong houston hyderabad istanbul jakarta krakow kyiv lagos leeds lima lisbon liverpool london
    los_angeles lyon madrid manchester manila melbourne mexico_city miami milan montreal mumbai munich nairobi new_york
    nyc osaka oslo ottawa oxford paris perth philadelphia porto portland prague pune rome rotterdam san_diego
    san_francisco santiago seattle seoul shanghai sheffield singapore stockholm sydney taipei tallinn tel_aviv tokyo
    toronto valencia vancouver vienna warsaw washington wellington zurich argentina australia austria belgium brazil
    california canada china denmark england finland florida france germany greece india ireland italy japan kenya
    mexico new_zealand nigeria norway poland portugal scotland spain sweden switzerland texas wales
    aarhus aberdeen abu_dhabi accra adelaide ahmedabad albuquerque ankara antwerp baltimore basel bath belgrade bergen
    bern bilbao boise bologna bordeaux boulder bratislava bremen brno bucharest canberra charlotte christchurch
    cincinnati cleveland cologne colombo columbus cork coventry detroit dhaka doha dresden dundee durham dusseldorf
    edmonton eindhoven exeter florence galway gdansk ghent gothenburg graz guadalajara halifax hanoi honolulu
    indianapolis johannesburg kansas_city karachi kolkata kuala_lumpur kyoto lahore las_vegas lausanne leicester leipzig
    lille ljubljana malaga malmo marseille medellin memphis milwaukee minneapolis moscow nantes naples nashville
    new_orleans newcastle norwich nottingham oakland orlando pittsburgh plymouth quebec raleigh reykjavik riga
    rio_de_janeiro riyadh sacramento salt_lake_city san_jose sao_paulo seville shenzhen sofia southampton stuttgart
    swansea tampa toulouse tucson turin utrecht vilnius winnipeg york zagreb chile colombia colorado croatia
    estonia hungary iceland indonesia israel korea oregon romania thailand turkey ukraine vietnam""".split()  # noqa: SIM905
)
